package released

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

func TestEveryKeyOfAConfigurationTakesEffect(t *testing.T) {
	enterCopy(t)
	named := document(t, "scan faults.json --format json --config config.yaml")
	must(t, os.Rename("config.yaml", ".stack-doctor.yaml"))
	found := document(t, "scan faults.json --format json")
	for _, report := range []property.Value{named, found} {
		facts := []string{"ignored findings: " + report.Get("summary", "ignored").Raw}
		for _, state := range report.Get("states").Elements() {
			for _, f := range state.Get("findings").Elements() {
				facts = append(facts, f.Get("severity").Text()+" "+f.Get("check").Text()+" "+f.Get("urn").Text())
			}
		}
		wantKept(t, "config.facts", facts)
	}
}

func readJSON(t *testing.T, path string) property.Value {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	parsed := property.Parse(string(data))
	if !parsed.Exists() {
		t.Fatalf("%s is not JSON in UTF-8", path)
	}
	return parsed
}

func wantSame(t *testing.T, got, want property.Value) {
	t.Helper()
	for _, d := range property.Compare(nil, want, got) {
		t.Errorf("%s is %s, want %s", d.Path, d.New.Raw, d.Old.Raw)
	}
}

func TestEveryVerbAndKeyOfAMigrationGivesTheSameState(t *testing.T) {
	enterCopy(t)
	output(t, 0, "migrate migration.yaml unmigrated.json --write")
	wantSame(t, readJSON(t, "unmigrated.json"), readJSON(t, "migrated.json"))
	output(t, 0, "migrate restack.yaml healthy.json -o out.json")
	wantSame(t, readJSON(t, "out.json"), readJSON(t, "restacked.json"))
}

// Each backup is of damaged.json: as a file, as a file in UTF-16, and as a live stack.
func TestBackupsOpen(t *testing.T) {
	for _, pattern := range []string{"state.json.*.bak", "utf16.json.*.bak", "stack-dev.json.*.bak"} {
		t.Run(pattern, func(t *testing.T) {
			enterCopy(t)
			backups, _ := filepath.Glob(filepath.Join("backups", pattern))
			if len(backups) != 1 {
				t.Fatalf("the backups are %q, want one", backups)
			}
			resources := func(path string) property.Value { return readJSON(t, path).Get("deployment", "resources") }
			output(t, 1, "scan "+backups[0])
			output(t, 0, "diff damaged.json "+backups[0])
			output(t, 1, "fix --no-repairs -o export.json "+backups[0])
			wantSame(t, resources("export.json"), resources("damaged.json"))

			output(t, 0, "edit forget --name settings damaged.json --write")
			output(t, 0, "restore damaged.json --write --from "+backups[0])
			wantSame(t, resources("damaged.json"), resources("export.json"))
		})
	}
}
