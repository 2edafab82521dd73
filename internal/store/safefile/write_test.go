package safefile

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestPulumisCopyOfACheckpointIsNotOneOfOurBackups(t *testing.T) {
	path := filepath.Join(t.TempDir(), "dev.json")
	if err := os.WriteFile(path+".bak", []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	backup, err := Backup(path, []byte("{}"))
	if err != nil {
		t.Fatal(err)
	}
	if got := Backups(path); !slices.Equal(got, []string{backup}) {
		t.Errorf("the backups are %q, want only %q", got, backup)
	}
}
