package fleet

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/store"
)

// Discover replaces each source that is a directory with the states in it, in a fixed order: the current state of
// each stack in a DIY backend, or the exports in a folder.
func Discover(given []Source) (sources []Source, hadDirectory bool, err error) {
	for _, source := range given {
		if info, err := os.Stat(source.Path); err != nil || !info.IsDir() {
			sources = append(sources, source)
			continue
		}
		found := statesIn(source.Path)
		if len(found) == 0 {
			return nil, false, fmt.Errorf(
				"%s holds no states: it is not a DIY backend with stacks, nor a folder of .json exports", source.Path)
		}
		sources = append(sources, found...)
		hadDirectory = true
	}
	return sources, hadDirectory, nil
}

// statesIn searches a directory that the user named. Of a backend it takes only the stacks: one in a home or project
// directory has much else beside it.
func statesIn(dir string) []Source {
	if root := store.BackendRoot(dir); root != "" {
		return stacksOf(root)
	}
	return statesBelow(dir)
}

// statesBelow returns the exports and the backends' stacks in a directory and all below it.
func statesBelow(dir string) []Source {
	var sources []Source
	root := store.BackendRoot(dir)
	if root != "" {
		sources = stacksOf(root)
	}
	if root == dir {
		return sources
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return []Source{unreadable(dir, errors.Unwrap(err))}
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		isFileOrLink := entry.Type()&^fs.ModeSymlink == 0
		switch {
		case isPassedOver(entry):
		case entry.IsDir() && entry.Name() == "stacks":
			sources = append(sources, optional(stacksOf(dir)...)...)
		case entry.IsDir():
			sources = append(sources, statesBelow(path)...)
		case isFileOrLink && store.Stem(path) != "":
			sources = append(sources, optional(File(path))...)
		}
	}
	return sources
}

func isPassedOver(entry fs.DirEntry) bool {
	return strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"
}

func optional(sources ...Source) []Source {
	for i := range sources {
		sources[i].Optional = true
	}
	return sources
}

// stacksOf returns the current state of each stack in a backend.
func stacksOf(root string) []Source {
	files, sources := currentStates(root)
	for _, path := range files {
		sources = append(sources, File(path))
	}
	slices.SortFunc(sources, func(a, b Source) int { return strings.Compare(a.Name, b.Name) })
	return sources
}

// currentStates maps each stack, as project/stack or in the legacy layout as stack, to its file.
func currentStates(root string) (files map[string]string, failures []Source) {
	files = map[string]string{}
	stacks, isBackend := filepath.Join(root, "stacks"), store.IsSurelyBackend(root)
	// The walk itself cannot fail: its errors are collected.
	_ = fs.WalkDir(os.DirFS(stacks), ".", func(name string, entry fs.DirEntry, err error) error {
		path, stack := filepath.Join(stacks, name), store.Stem(name)
		switch {
		case err != nil:
			failures = append(failures, unreadable(path, err))
		case entry.IsDir() && name != "." && !isBackend && isPassedOver(entry):
			return fs.SkipDir
		case stack == "" || entry.IsDir():
		case files[stack] == "":
			files[stack] = path
		default:
			files[stack] = store.Newer(files[stack], path)
		}
		return nil
	})
	return files, failures
}
