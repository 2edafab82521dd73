package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Stored is the files of one stack in a DIY backend's directory. In the legacy layout it has no project.
// The zero value is for a stack whose files are out of reach.
type Stored struct {
	// Root holds the backend's stacks, history, backups and locks.
	Root string
	Place
}

// InReach reports whether the stack's files can be looked at.
func (s Stored) InReach() bool { return s.Root != "" }

func (s Stored) in(folder string) string { return filepath.Join(s.Root, folder, s.Project, s.Stack) }

// Checkpoint returns the file that Pulumi reads, or "" if there is none.
func (s Stored) Checkpoint() string {
	if !s.InReach() {
		return ""
	}
	newest := ""
	for _, suffix := range StateSuffixes {
		newest = Newer(newest, s.in("stacks")+suffix)
	}
	return newest
}

// PlainCheckpoint returns where Pulumi writes the checkpoint when it does not compress it.
func (s Stored) PlainCheckpoint() string { return s.in("stacks") + StateSuffixes[0] }

// HasFiles reports whether the stack has a checkpoint, or a copy of one.
func (s Stored) HasFiles() bool { return s.Checkpoint() != "" || len(s.Copies()) > 0 }

// BrokenSidecar returns the file beside a checkpoint in which a file backend keeps its attributes, if Pulumi cannot
// read that. It is written in place, so a killed update can leave it empty.
func BrokenSidecar(checkpoint string) string {
	if checkpoint == "" {
		return ""
	}
	sidecar := checkpoint + sidecarEnding
	if data, err := safefile.Read(sidecar); err != nil || json.Valid(data) {
		return ""
	}
	return sidecar
}

const sidecarEnding = ".attrs"

// StoredAt returns the stack whose current checkpoint a file is, going by where it lies.
func StoredAt(file string) Stored {
	absolute, _ := filepath.Abs(file)
	root, rest := findInBackend(absolute, "stacks")
	place := placeOfPath(Stem(rest))
	if place.Stack == "" {
		return Stored{}
	}
	// Paths in reports stay as the user gave them.
	if given, _ := findInBackend(filepath.Clean(file), "stacks"); given != "" {
		root = given
	}
	return Stored{root, place}
}

// placeOfPath reads project/stack, or a stack alone. Any other path gives the zero place.
func placeOfPath(name string) Place {
	switch parts := strings.Split(name, "/"); len(parts) {
	case 1:
		return Place{Stack: parts[0]}
	case 2:
		return Place{Project: parts[0], Stack: parts[1]}
	}
	return Place{}
}

// A Backend is the one that pulumi is logged in to.
type Backend struct {
	// Scheme is that of its address, whose other parts may hold a password.
	Scheme string
	// Root is set if the backend is a directory.
	Root string
}

// BackendOf asks pulumi for its backend.
func BackendOf(ctx context.Context, tool pulumi.CLI) (Backend, error) {
	url, err := tool.BackendURL(ctx)
	if err != nil {
		return Backend{}, err
	}
	scheme, dir, _ := strings.Cut(url, "://")
	if scheme != "file" {
		return Backend{Scheme: scheme}, nil
	}
	dir, _, _ = strings.Cut(dir, "?")
	if rest, inHome := strings.CutPrefix(dir, "~"); inHome {
		home, _ := os.UserHomeDir()
		dir = filepath.Join(home, rest)
	} else if !filepath.IsAbs(dir) {
		dir = filepath.Join(tool.WorkDir(), dir)
	}
	return Backend{Scheme: scheme, Root: filepath.Join(dir, ".pulumi")}, nil
}

// IsCloud reports whether the backend is Pulumi Cloud, and not a DIY one.
func (b Backend) IsCloud() bool { return b.Scheme == "https" || b.Scheme == "http" }

// Stack returns the files of a stack, which need not have any.
func (b Backend) Stack(place Place) Stored {
	if b.Root == "" {
		return Stored{}
	}
	scoped, legacy := Stored{b.Root, place}, Stored{b.Root, Place{Stack: place.Stack}}
	if !scoped.HasFiles() && legacy.HasFiles() {
		return legacy
	}
	return scoped
}

// StacksIn returns the stacks of a backend that have a checkpoint, sorted.
func StacksIn(root string) []Stored {
	return findStacks(root, map[string]func(string) string{"stacks": Stem})
}

// copyEndings follow the name of a checkpoint, and of each copy that lies beside it.
var copyEndings = regexp.MustCompile(`^(.+)\.json(?:\.gz|\.zst)?(\.bak|\.\d+)?$`)

// formerStacks also returns those of which only copies are left.
func formerStacks(root string) []Stored {
	ofCopy := func(file string) string {
		if match := copyEndings.FindStringSubmatch(file); match != nil {
			return match[1]
		}
		return ""
	}
	return findStacks(root, map[string]func(string) string{"stacks": ofCopy, "history": path.Dir, "backups": path.Dir})
}

// findStacks takes, for some of the backend's folders, how a file's path in it gives the stack's.
func findStacks(root string, folders map[string]func(file string) string) []Stored {
	found := map[Stored]bool{}
	for folder, stackOf := range folders {
		// What cannot be listed is not found.
		_ = fs.WalkDir(os.DirFS(filepath.Join(root, folder)), ".", func(file string, entry fs.DirEntry, _ error) error {
			if place := placeOfPath(stackOf(file)); entry != nil && !entry.IsDir() && place.Stack != "" {
				found[Stored{root, place}] = true
			}
			return nil
		})
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b Stored) int { return strings.Compare(a.String(), b.String()) })
}

// ErrNoStack is returned for a name of which a backend has no trace.
var ErrNoStack = errors.New("the backend has no stack")

// FindStack returns the one stack of a backend's directory that a name stands for, with or without its project.
// That may be a stack whose checkpoint is missing.
func FindStack(dir, name string) (Stored, error) {
	const mostListed = 10
	root := BackendRoot(dir)
	if root == "" {
		return Stored{}, fmt.Errorf("%s is not a DIY backend: it has no .pulumi/stacks or stacks directory", dir)
	}
	wanted := strings.TrimPrefix(name, DIYPrefix)
	isOther := func(s Stored) bool { return s.String() != wanted && s.Stack != wanted }
	matches := slices.DeleteFunc(StacksIn(root), isOther)
	if len(matches) == 0 {
		matches = slices.DeleteFunc(formerStacks(root), isOther)
	}
	switch all := StacksIn(root); {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return Stored{}, fmt.Errorf("%q could be %s; give the project too",
			name, words.Some(namesOf(matches), mostListed))
	case len(all) == 0:
		return Stored{}, fmt.Errorf("%w %q; it has none", ErrNoStack, name)
	default:
		return Stored{}, fmt.Errorf("%w %q; it has %s", ErrNoStack, name, words.Some(namesOf(all), mostListed))
	}
}

func namesOf(stacks []Stored) []string {
	names := make([]string, len(stacks))
	for i, stack := range stacks {
		names[i] = stack.String()
	}
	return names
}
