package safefile

import (
	"bytes"
	"math/rand/v2"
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

// Large files are read in parts, and on Linux written past the page cache, which takes only whole, aligned blocks.
func TestLargeFilesComeBackWhole(t *testing.T) {
	const size = 17 << 20
	random := make([]byte, size+100)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random) // it never fails
	for name, data := range map[string][]byte{
		"whole blocks": random[:size], "with a rest": random, "not aligned in memory": random[3:],
	} {
		path := filepath.Join(t.TempDir(), "state.json")
		if err := Replace(path, data, Options{}); err != nil {
			t.Fatal(name, ": ", err)
		}
		if got, err := Read(path); err != nil || !bytes.Equal(got, data) {
			t.Errorf("%s: %d bytes were written, and %d others came back (%v)", name, len(data), len(got), err)
		}
	}
}
