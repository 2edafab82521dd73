// Package fleet finds the states in a directory, scans many at once, and walks a backend's history.
package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// File returns the source for one file.
func File(path string) Source {
	source := Source{Name: path, Path: path, Read: func(context.Context) ([]byte, error) { return safefile.Read(path) }}
	if info, err := os.Stat(path); err == nil {
		source.Size = info.Size()
	}
	return source
}

func failed(path string, err error) Source {
	return Source{Name: path, Path: path, Read: func(context.Context) ([]byte, error) { return nil, err }}
}

// Discover returns the current state of each stack in a backend, or the states in a folder, in a fixed order.
func Discover(dir string, now time.Time) ([]Source, error) {
	sources := discover(dir, now, true)
	if len(sources) == 0 {
		return nil, fmt.Errorf("%s holds no states: it is not a DIY backend with stacks, nor a folder of .json exports", dir)
	}
	return sources, nil
}

func discover(dir string, now time.Time, top bool) []Source {
	var sources []Source
	root := store.BackendRoot(dir)
	if root != "" {
		sources = stacksOf(root, now)
		// A backend in a home or project directory has exports beside it, but also much else.
		if root == dir || top {
			return sources
		}
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return []Source{failed(dir, errors.Unwrap(err))}
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
		case entry.IsDir() && entry.Name() == "stacks":
			for _, source := range stacksOf(dir, now) {
				source.Optional = true
				sources = append(sources, source)
			}
		case entry.IsDir():
			sources = append(sources, discover(path, now, false)...)
		case store.Stem(path) != "" && entry.Type()&^fs.ModeSymlink == 0:
			source := File(path)
			source.Optional = true
			sources = append(sources, source)
		}
	}
	return sources
}

// currentStates maps each stack, as project/stack or in the legacy layout as stack, to its file.
// Of several compressions of one state, the newest counts, as it does for Pulumi.
func currentStates(root string) (files map[string]string, unreadable []Source) {
	files = map[string]string{}
	modified := map[string]time.Time{}
	stacks := filepath.Join(root, "stacks")
	_ = fs.WalkDir(os.DirFS(stacks), ".", func(name string, entry fs.DirEntry, err error) error { // errors are collected
		path := filepath.Join(stacks, name)
		if err != nil {
			unreadable = append(unreadable, failed(path, err))
		} else if stack := store.Stem(name); stack != "" && !entry.IsDir() {
			var when time.Time
			if info, err := os.Stat(path); err == nil {
				when = info.ModTime()
			}
			if files[stack] == "" || when.After(modified[stack]) {
				files[stack], modified[stack] = path, when
			}
		}
		return nil
	})
	return files, unreadable
}

func stacksOf(root string, now time.Time) []Source {
	files, sources := currentStates(root)
	_, noLocks := os.Stat(filepath.Join(root, "locks"))
	for stack, path := range files {
		source := File(path)
		if noLocks == nil {
			source.Extra = oldLocks(root, stack, now)
		}
		sources = append(sources, source)
	}
	slices.SortFunc(sources, func(a, b Source) int { return strings.Compare(a.Name, b.Name) })
	return sources
}

// oldLockAge is longer than nearly any update.
const oldLockAge = time.Hour

func oldLocks(root, stack string, now time.Time) []doctor.Finding {
	dir := filepath.Join(root, "locks", stack)
	if strings.Contains(stack, "/") {
		dir = filepath.Join(root, "locks", "organization", stack)
	}
	entries, _ := os.ReadDir(dir) // most stacks have none
	var findings []doctor.Finding
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		// A lock that cannot be read still locks.
		lock := struct {
			PID                int
			Username, Hostname string
			Timestamp          time.Time
		}{Timestamp: info.ModTime()}
		path := filepath.Join(dir, entry.Name())
		if data, err := safefile.Read(path); err == nil {
			_ = json.Unmarshal(data, &lock)
		}
		if now.Sub(lock.Timestamp) > oldLockAge {
			f := config.NewFinding(checkid.LockStale, fmt.Sprintf("locked since %s by %s@%s, process %d (%s)",
				lock.Timestamp.UTC().Format(time.RFC3339), lock.Username, lock.Hostname, lock.PID, path))
			suggest.SetSteps(&f, suggest.Pulumi("cancel"))
			findings = append(findings, f)
		}
	}
	return findings
}
