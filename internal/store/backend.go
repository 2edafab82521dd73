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
	return root != "" && IsSurelyBackend(root)
}

// IsSurelyBackend reports whether a directory that looks like the root of a backend is one. A project of the user's
// own may well have folders called stacks and backups.
func IsSurelyBackend(root string) bool {
	absolute, _ := filepath.Abs(root)
	return filepath.Base(absolute) == ".pulumi" || exists(root, "meta.yaml")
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
