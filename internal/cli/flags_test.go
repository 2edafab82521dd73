package cli

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOnlyScanAndMigrateTakeSeveralStacks(t *testing.T) {
	const repeatable = "[ --stack NAME ]"
	for _, command := range []string{"scan", "migrate"} {
		run(t, command, "--help").exits(0).says(repeatable)
	}
	for _, command := range []string{
		"fix", "explain", "list", "edit protect", "restore", "import", "unmanaged", "history",
	} {
		help := run(t, strings.Fields(command+" --help")...).exits(0).says("--stack NAME")
		same(t, command+" shows --stack as repeatable", strings.Contains(help.stdout, repeatable), false)
		run(t, strings.Fields(command+" --stack a --stack b")...).refuses("twice", "takes one --stack")
		run(t, strings.Fields("--stack=a "+command+" --stack a")...).refuses("twice", "takes one --stack")
	}
}

func TestASecondValueIsRefusedWhateverKindTheFlagIs(t *testing.T) {
	run(t, "scan", "--format", "json", "--format", "text").refuses("takes one --format")
	run(t, "edit", "rename", "--name", "worker", "--to", "a", "--to", "b").refuses("takes one --to")
}

func TestCompletion(t *testing.T) {
	for typed, want := range map[string]string{
		"ex":                             "explain",
		"edit prov":                      "provider provider-version",
		"fix --in":                       "--include-review",
		"scan --format ":                 "text json sarif markdown html",
		"scan --fail-on n":               "note never",
		"fix --only autoname-m":          "autoname-missing",
		"edit set --skip secret-n":       "secret-null",
		"checks autoname-m":              "autoname-missing",
		"completion ":                    "bash zsh fish",
		"fix --config ":                  "",
		"fix --write ":                   "",
		"fix --write --no-":              "--no-repairs --no-ignores",
		"scan state.json --format=j --v": "--verbose",
	} {
		got := run(t, slices.Concat([]string{completeCommand}, strings.Split(typed, " "))...).exits(0).output()
		same(t, typed, got, want)
	}
}

func TestTheHelpOfALiveWriteWarnsOfUpdatesAtTheSameTime(t *testing.T) {
	for _, command := range []string{"fix", "edit protect", "migrate", "restore", "import"} {
		run(t, strings.Fields(command+" --help")...).exits(0).says("no lock", "would be lost")
	}
}

func TestABrokenConfigurationDoesNotStopExplain(t *testing.T) {
	preview := filepath.Join(repository, "internal", "released", "testdata", "causes.preview.json")
	args := []string{"explain", preview, "--state", strings.Replace(preview, ".preview.json", ".state.json", 1)}
	t.Chdir(t.TempDir())
	without := run(t, args...).exits(1)
	write(t, ".stack-doctor.yaml", "version: 1\nnonsense: true\n")
	with := run(t, args...).exits(1).says("going on without the configuration")
	same(t, "the explanation", with.stdout, without.stdout)
}

func TestExplainKnowsTheAutonamedInputsOfTheConfiguration(t *testing.T) {
	t.Chdir(t.TempDir())
	lost := object{"__defaults": []string{}}
	planned := object{"__defaults": []string{"slug"}, "slug": "jobs-fffffff"}
	planReplacement(t, "acme:index:Queue", lost, object{"slug": "jobs-1a2b3c4"}, planned, "slug")
	needsPreview := func() bool { return slices.Contains(printedFixes(t, "--state", "state.json")[0], "--preview") }
	same(t, "without a configuration, the fix needs the preview", needsPreview(), true)
	write(t, ".stack-doctor.yaml", "version: 1\nautonamed:\n  acme:index:Queue: [slug]\n")
	same(t, "with one, the fix needs the preview", needsPreview(), false)
	run(t, printedFixes(t, "--state", "state.json")[0]...).exits(0).says("1 fix ")
}
