#!/bin/bash
# javac writes the same class files on kiln as on HotSpot.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

for folder in $(java_test_folders); do
    compile_folder "$JDK/bin/javac" "$folder" "$scratch/hotspot/$folder"
    compile_folder "$KILN_BUILD_DIR/jdk/bin/javac" "$folder" "$scratch/kiln/$folder"
done
diff --recursive "$scratch/hotspot" "$scratch/kiln"
