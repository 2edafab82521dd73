package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// StateSuffixes are the endings of a DIY backend's states.
var StateSuffixes = []string{".json", ".json.gz", ".json.zst"}

// Stem returns a state file's path without its endings, or "" for any other file.
func Stem(path string) string {
	for _, suffix := range StateSuffixes {
		if stem, ok := strings.CutSuffix(path, suffix); ok {
			return stem
		}
	}
	return ""
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// BackendRoot returns the directory that holds a DIY backend's stacks, if dir is a backend, or "".
func BackendRoot(dir string) string {
	if exists(dir, ".pulumi", "stacks") {
		return filepath.Join(dir, ".pulumi")
	}
	if isBackendRoot(dir) {
		return dir
	}
	return ""
}

func isBackendRoot(dir string) bool {
	has := func(name string) bool { return exists(dir, name) }
	marks := []string{"meta.yaml", "history", "backups", "locks"}
	return has("stacks") && (filepath.Base(dir) == ".pulumi" || slices.ContainsFunc(marks, has))
}

// findInBackend returns the root of the DIY backend in one of whose named folders a path lies, and the rest of the
// path below that folder.
func findInBackend(path string, folders ...string) (root, rest string) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if slices.Contains(folders, filepath.Base(dir)) && isBackendRoot(filepath.Dir(dir)) {
			return filepath.Dir(dir), filepath.ToSlash(path[len(dir)+1:])
		}
	}
	return "", ""
}

// InBackend reports whether a file at path, through any links, would be among those that Pulumi reads.
func InBackend(path string) bool {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	path, _ = filepath.Abs(path)
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	if filepath.Base(path) == "meta.yaml" && isBackendRoot(filepath.Dir(path)) {
		return true
	}
	root, _ := findInBackend(path, "stacks", "locks", "history")
	// A project of the user's own may well have folders called stacks and backups.
	return root != "" && (filepath.Base(root) == ".pulumi" || exists(root, "meta.yaml"))
}

// PlaceOfFile returns the stack whose current checkpoint a file is, going by where it lies. For any other file
// the place is zero.
func PlaceOfFile(path string) Place {
	if Stem(path) == "" {
		return Place{}
	}
	path, _ = filepath.Abs(path)
	_, rest := findInBackend(path, "stacks")
	switch parts := strings.Split(Stem(rest), "/"); len(parts) {
	case 1:
		return Place{Stack: parts[0]}
	case 2:
		return Place{Project: parts[0], Stack: parts[1]}
	}
	return Place{}
}

// ModifiedAt returns when a file was written, or the zero time if that is not known.
func ModifiedAt(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime().UTC()
}

// Newer returns which of two compressions of one state Pulumi reads: b if it exists and was written after a, else a.
func Newer(a, b string) string {
	if ModifiedAt(b).After(ModifiedAt(a)) {
		return b
	}
	return a
}

// findCheckpoint returns a stack's file in the backend at a file:// address, or "".
func findCheckpoint(url, workDir string, place Place) string {
	dir, isLocal := strings.CutPrefix(url, "file://")
	if !isLocal {
		return ""
	}
	dir, _, _ = strings.Cut(dir, "?")
	if rest, inHome := strings.CutPrefix(dir, "~"); inHome {
		home, _ := os.UserHomeDir()
		dir = filepath.Join(home, rest)
	} else if !filepath.IsAbs(dir) {
		dir = filepath.Join(workDir, dir)
	}
	newest := ""
	for _, name := range []string{place.String(), place.Stack} { // the second is the legacy layout
		for _, suffix := range StateSuffixes {
			newest = Newer(newest, filepath.Join(dir, ".pulumi", "stacks", name+suffix))
		}
		if newest != "" {
			break
		}
	}
	return newest
}
