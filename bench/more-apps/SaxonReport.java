// Saxon: parses an XML ledger, and turns it into an HTML report with grouping, sorting and regular expressions.
// packages: libsaxonhe-java
// jars: Saxon-HE.jar
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Random;
import java.util.function.LongSupplier;
import javax.xml.transform.Templates;
import javax.xml.transform.TransformerException;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.TransformerFactoryImpl;

public final class SaxonReport implements LongSupplier {
    private static final int ENTRIES = 2500;
    private static final String STYLESHEET = """
            <xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
              <xsl:output method="html" indent="no"/>
              <xsl:key name="account" match="account" use="@id"/>
              <xsl:template match="/ledger">
                <html><body>
                  <xsl:for-each-group select="entry" group-by="@account">
                    <xsl:sort select="sum(current-group()/amount)" order="descending"/>
                    <h2><xsl:value-of select="upper-case(key('account', current-grouping-key())/@name)"/></h2>
                    <table>
                      <xsl:apply-templates select="current-group()[amount > 20]">
                        <xsl:sort select="@date"/>
                      </xsl:apply-templates>
                    </table>
                  </xsl:for-each-group>
                </body></html>
              </xsl:template>
              <xsl:template match="entry">
                <tr class="{if (position() mod 2 = 0) then 'even' else 'odd'}">
                  <td><xsl:value-of select="string-join(reverse(tokenize(@date, '-')), '.')"/></td>
                  <td><xsl:value-of select="format-number(amount, '#,##0.00')"/></td>
                  <td><xsl:value-of select="replace(normalize-space(note), '[0-9]+', '#')"/></td>
                </tr>
              </xsl:template>
            </xsl:stylesheet>""";

    private final Templates templates;
    private final String ledger;

    public SaxonReport() throws TransformerException {
        templates = new TransformerFactoryImpl().newTemplates(new StreamSource(new StringReader(STYLESHEET)));
        Random random = new Random(5);
        StringBuilder text = new StringBuilder("<ledger>");
        for (int i = 0; i < 60; i++) {
            text.append("<account id='a" + i + "' name='cost centre " + i + "'/>");
        }
        for (int i = 0; i < ENTRIES; i++) {
            text.append("<entry account='a" + random.nextInt(60) + "' date='2024-1" + random.nextInt(3) + "-"
                    + (10 + random.nextInt(19)) + "'><amount>" + random.nextInt(500_000) / 100.0
                    + "</amount><note>invoice  " + random.nextInt(9999) + " for parts &amp; labour</note></entry>\n");
        }
        ledger = text.append("</ledger>").toString();
    }

    @Override
    public long getAsLong() {
        StringWriter page = new StringWriter();
        try {
            templates.newTransformer().transform(new StreamSource(new StringReader(ledger)), new StreamResult(page));
        } catch (TransformerException e) {
            throw new IllegalStateException(e);
        }
        return page.toString().hashCode();
    }
}
