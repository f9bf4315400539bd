package org.h5collective;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java that the docs show compiles. A block is a whole program, or statements that see the names declared here. */
class DocsTest {
    private static final String IMPORTS =
            "import java.nio.file.*; import java.util.*; import com.typesafe.config.*; import org.h5collective.*; import org.h5collective.data.*; import org.h5collective.model.*; import org.h5collective.rank.*;";

    @Test
    void everyJavaBlockCompiles(@TempDir Path folder) throws IOException {
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-cp", System.getProperty("java.class.path"), "-d", folder.toString()));
        int options = arguments.size();
        try (Stream<Path> docs = Files.list(Path.of("../../docs"))) {
            for (Path page : Stream.concat(
                            docs.filter(path -> path.toString().endsWith(".md")), Stream.of(Path.of("../../README.md")))
                    .toList()) {
                for (var block : Pattern.compile("(?s)```java\n(.*?)```")
                        .matcher(Files.readString(page))
                        .results()
                        .toList()) {
                    Matcher program = Pattern.compile("public class (\\w+)").matcher(block.group(1));
                    boolean whole = program.find();
                    String name = whole ? program.group(1) : "Block" + arguments.size();
                    String code = whole
                            ? block.group(1)
                            : IMPORTS + "class " + name
                                    + " { void run(Rank rank, SharedFile file, double[] values, int rows, long first) throws Exception {"
                                    + block.group(1) + "}}";
                    arguments.add(Files.writeString(folder.resolve(name + ".java"), code)
                            .toString());
                }
            }
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        assertThat(arguments).hasSizeGreaterThan(options);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new)))
                .as(() -> errors.toString(UTF_8))
                .isZero();
    }
}
