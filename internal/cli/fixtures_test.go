package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// Each folder of fixtures has a state, the report of scan, and the changes of fix if it makes any.
func TestFixtures(t *testing.T) {
	for _, dir := range glob(filepath.Join(repository, "fixtures", "*")) {
		if filepath.Base(dir) == "previews" {
			continue
		}
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Chdir(dir)
			if _, err := os.Stat("state.json"); err != nil {
				golden(t, "report.txt", filepath.ToSlash(run(t, "scan", "--verbose", ".").stdout))
				return
			}
			golden(t, "report.txt", run(t, "scan", "--verbose").stdout)
			repair := run(t, "fix", "--include-review").stdout
			noChange := strings.Contains(repair, "Nothing to change") || strings.Contains(repair, "No repair was made")
			if _, err := os.Stat("repair.txt"); err == nil || !noChange {
				golden(t, "repair.txt", repair)
			}
		})
	}
	for _, check := range doctor.Checks() {
		report := string(read(t, repository, "fixtures", check.ID, "report.txt"))
		if !strings.Contains(report, " "+check.ID+": ") {
			t.Errorf("the fixture of %s has no such finding", check.ID)
		}
	}
}

func TestPreviewFixtures(t *testing.T) {
	t.Chdir(filepath.Join(repository, "fixtures", "previews"))
	for _, file := range glob("*.preview.json") {
		name := strings.TrimSuffix(file, ".preview.json")
		golden(t, name+".txt", run(t, "explain", file, "--state", name+".state.json").exits(1).stdout)
		same(t, name+" without its state", causes(run(t, "explain", file, "--format", "json")),
			causes(run(t, "explain", file, "--format", "json", "--state", name+".state.json")))
	}
}

func TestTheAffectedStackIsRestoredAndItsDependentsAreLeftAlone(t *testing.T) {
	damaged := read(t, repository, "fixtures", "affected-stack", "state.json")
	before, restored := resources(t, damaged), 0
	for i, r := range resources(t, edited(t, damaged, "fix")) {
		field := map[bool]string{true: "statementId", false: "name"}[r.Type == "aws:lambda/permission:Permission"]
		if name, has := r.Outputs[field]; has {
			same(t, string(r.URN), r.Inputs[field], name)
			delete(r.Inputs, field)
			restored++
		}
		same(t, "the rest of "+string(r.URN), string(statetest.Encode(r)), string(statetest.Encode(before[i])))
	}
	same(t, "restored names", restored, 8)
}

func TestTheDocsHaveEveryCheck(t *testing.T) {
	text := "# Checks\n\n<!-- Generated from package doctor by: go test ./internal/cli -update -->\n\n" +
		"An **error** means that Pulumi refuses the state, or that the next update does harm. " +
		"A **warning** is a real risk, and a **note** is for information. " +
		"`stack-doctor checks ID` prints any section of this page. [Repairs](repairs.md) says how the fixes work.\n\n" +
		"| Check | Up to | Import refuses it | Finds |\n| --- | --- | --- | --- |\n"
	sections := ""
	for _, check := range doctor.Checks() {
		run(t, "checks", check.ID).exits(0).says(check.Meaning, check.Effect, check.Advice)
		summary := strings.ReplaceAll(check.Summary, "__defaults", "`__defaults`")
		refused := map[bool]string{true: "yes"}[check.Refused]
		text += fmt.Sprintf("| [`%s`](#%[1]s) | %s | %s | %s |\n", check.ID, check.Severity, refused, summary)
		sections += "\n## " + check.ID + "\n"
		for _, part := range []string{check.Meaning, "**Effect:** " + check.Effect, "**To do:** " + check.Advice} {
			sections += "\n" + strings.Join(report.Wrap("", part, 120), "\n") + "\n"
		}
	}
	golden(t, filepath.Join(repository, "docs", "checks.md"), text+sections)
}

// A console block of the docs is run, and must show the real output.
func TestTheDocsShowRealOutput(t *testing.T) {
	t.Chdir(repository)
	block, shown := regexp.MustCompile("(?s)```console\n\\$ stack-doctor ([^\n]*)\n(.*?)```"), 0
	for _, page := range append(glob("docs/*.md"), "README.md") {
		golden(t, page, block.ReplaceAllStringFunc(string(read(t, page)), func(old string) string {
			shown++
			command := block.FindStringSubmatch(old)[1]
			return "```console\n$ stack-doctor " + command + "\n" + run(t, strings.Fields(command)...).stdout + "```"
		}))
		for _, link := range regexp.MustCompile(`\]\(([^)#:]+)[)#]`).FindAllStringSubmatch(string(read(t, page)), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	if shown < 3 {
		t.Errorf("only %d console blocks were found", shown)
	}
}

// Users keep files like these, so they must go on opening.
func TestTheSamplesOfBothFileFormatsOpen(t *testing.T) {
	healthy, _ := shop()
	sample := func(page string) string {
		_, rest, _ := strings.Cut(string(read(t, repository, "docs", page)), "```yaml\n")
		text, _, _ := strings.Cut(rest, "```")
		path := filepath.Join(t.TempDir(), "sample.yaml")
		write(t, path, text)
		return path
	}
	pipe(t, healthy, "scan", "--config", sample("configuration.md")).exits(0).says("ignore-unused")
	pipe(t, healthy, "migrate", sample("surgery.md")).exits(0).says("Step 3")
	example := filepath.Join(repository, "examples", "helm-release-to-chart.yaml")
	pipe(t, healthy, "migrate", example).exits(0).says("Step 1")
}

func TestEveryCommandHasAnExampleAndItsExitCodes(t *testing.T) {
	takesValues := map[string]bool{}
	var visit func(path []string, commands []*cli.Command)
	visit = func(path []string, commands []*cli.Command) {
		run(t, append(path, "--help")...).exits(0).says("Example:", "Exit codes: 0")
		for _, command := range commands {
			for _, flag := range command.Flags {
				if takes, seen := takesValues[flag.Names()[0]]; seen && takes != takesValue(flag) {
					t.Errorf("--%s takes a value in some commands only, which arrange cannot handle", flag.Names()[0])
				}
				takesValues[flag.Names()[0]] = takesValue(flag)
			}
			visit(slices.Concat(path, []string{command.Name}), command.Subcommands)
		}
	}
	visit(nil, (&program{}).newApp().Commands)
}
