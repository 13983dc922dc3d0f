<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/warmup">
    <file>harness.jar</file>
    <file>libprobe.so</file>
    <file alias="page.html">report/page.html</file>
    <file alias="page.js">report/page.js</file>
  </gresource>
</gresources>
