package org.h5collective;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

/** The dependencies between packages. Maven keeps those between modules. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("org.h5collective");

    @Test
    void packagesFormNoCycle() {
        slices().matching("org.h5collective.(**)").should().beFreeOfCycles().check(PRODUCT);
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

    @Test
    void examplesAndBenchmarksUseOnlyThePublicApi() {
        noClasses()
                .that()
                .resideInAnyPackage("..examples", "..bench")
                .should()
                .dependOnClassesThat(com.tngtech.archunit.base.DescribedPredicate.describe(
                        "are internal",
                        type -> type.getPackageName().startsWith("org.h5collective.internal")
                                && !type.getPackageName().endsWith(".bench")))
                .check(PRODUCT);
    }
}
