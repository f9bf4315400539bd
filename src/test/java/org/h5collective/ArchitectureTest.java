package org.h5collective;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The dependencies between packages. Maven keeps those between modules. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("org.h5collective");

    @Test
    void packagesFormNoCycle() {
        slices().matching("org.h5collective.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
            model               >
            memory              > model
            data                > model memory
            tiling              > model memory
            protocol            > model memory data tiling
            io                  > model memory
            filter              > model memory data
            structure           > model memory data io
            catalog             > model memory data tiling protocol io filter structure
            source              > model memory data tiling protocol io filter structure catalog
            settle              > model memory data protocol filter structure catalog
            plan                > model memory data tiling protocol io catalog
            aggregator          > model memory data tiling protocol io filter structure
            coordinator         > model memory data tiling protocol io catalog settle plan aggregator
            worker              > model memory data tiling protocol
            rank                > model memory data tiling protocol worker
            channel             > model memory data tiling protocol
            node                > model memory tiling protocol io aggregator coordinator worker rank
            cluster             > model protocol channel node
            management          > model coordinator protocol node
            launch              > model protocol io channel node cluster management
            bench               > model data rank
            examples            > model data rank h5collective
            jobfile             > model memory data protocol source rank
            merge               > model memory data tiling filter catalog source rank jobfile
            """)
    void aPackageUsesOnlyThoseListed(String name, String allowed) {
        List<JavaClass> classes =
                PRODUCT.stream().filter(type -> lastName(type).equals(name)).toList();
        assertThat(classes).isNotEmpty();
        assertThat(classes.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                        .filter(target -> target.getPackageName().startsWith("org.h5collective"))
                        .map(ArchitectureTest::lastName)
                        .distinct())
                .isSubsetOf((name + " " + allowed).split(" "));
    }

    @Test
    void formatSettlementAndPlanningKnowNothingOfAkka() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..format..",
                        "..settle",
                        "..plan",
                        "..tiling",
                        "..memory",
                        "..model",
                        "..data",
                        "..protocol",
                        "..rank")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("akka..")
                .check(PRODUCT);
    }

    private static String lastName(JavaClass type) {
        return type.getPackageName().substring(type.getPackageName().lastIndexOf('.') + 1);
    }
}
