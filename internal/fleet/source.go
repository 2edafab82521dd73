// Package fleet scans states as the commands do: with a configuration, and with what lies around them.
//
// A Source says where one state is read from: a file, a live stack or standard input. Discover finds the sources in
// a directory. A Scanner scans many side by side and compares them with each other, or walks the history of one stack
// in a DIY backend. Evidence is the one builder of a scan's options.
package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A Source is where one state is read from.
type Source struct {
	Name string // as reports show it
	// Path is set for a file, and Stack for a live stack. Standard input has neither.
	Path, Stack string
	// Place is the project and stack that the name of a live stack stands for.
	Place store.Place
	Size  int64
	Read  func(context.Context) ([]byte, error)
	// Optional marks a file that was only found in a folder, and is skipped if it is some other JSON.
	Optional bool
	// Stored is the stack's files, if it is known to be in a DIY backend's directory.
	Stored store.Stored

	// onlyProject is the project that the state must turn out to be of, if any.
	onlyProject string
}

// IsBackendFile reports whether the source is the file from which a DIY backend loads a stack.
func (source Source) IsBackendFile() bool {
	return source.Path != "" && source.Stored.InReach() && store.IsSurelyBackend(source.Stored.Root)
}

// Load reads and parses the state.
func (source Source) Load(ctx context.Context) (*snapshot.Snapshot, error) {
	data, err := source.Read(ctx)
	if err != nil {
		return nil, err
	}
	return source.Parse(data)
}

// isOtherJSON reports whether an error of Load only says that a file in a folder is no state.
func (source Source) isOtherJSON(err error) bool {
	return source.Optional && errors.Is(err, snapshot.ErrNotState)
}

// Parse parses what Read has returned. For a backend's own file, the advice is not to export: that would fail too.
func (source Source) Parse(data []byte) (*snapshot.Snapshot, error) {
	s, err := snapshot.Parse(data)
	switch {
	case err == nil:
		return s, source.checkProject(s)
	case source.IsBackendFile():
		return nil, fmt.Errorf("%w.\nPulumi cannot load this stack either. For the way back, run:\n    %s",
			snapshot.Cause(err), suggest.Stack{Name: source.Stored.DIYName(), Backend: source.Stored.Root}.Recover())
	case checkpointStart.Match(data):
		return nil, fmt.Errorf("%w.\nIt is a checkpoint. If the backend's own is like this one, run:\n    %s",
			snapshot.Cause(err), suggest.Stack{}.Recover())
	}
	return nil, err
}

var checkpointStart = regexp.MustCompile(`^\s*\{\s*"version":\s*\d+,\s*("features":[^\]]*\],\s*)?"checkpoint"`)

// File returns the source for one file.
func File(path string) Source {
	source := Source{Name: path, Path: path, Stored: store.StoredAt(path)}
	source.Read = func(context.Context) ([]byte, error) { return safefile.Read(path) }
	if info, err := os.Stat(path); err == nil {
		source.Size = info.Size()
	}
	return source
}

// unreadable returns a source whose Read fails, so that the failure is reported beside the other states.
func unreadable(path string, err error) Source {
	return Source{Name: path, Path: path, Read: func(context.Context) ([]byte, error) { return nil, err }}
}

// Stack returns the source for a live stack.
func Stack(tool pulumi.CLI, name string) Source {
	source := Source{Name: "stack " + name, Stack: name}
	source.Place.Project, source.Place.Stack = tool.SplitName(name)
	source.Read = func(ctx context.Context) ([]byte, error) { return tool.Export(ctx, name) }
	return source
}

// FindFiles gives live stacks their files, where the backend is a directory.
func FindFiles(ctx context.Context, tool pulumi.CLI, stacks []Source) {
	tool.Progress = nil
	backend, _ := store.BackendOf(ctx, tool) // the export fails too, and says why
	for i := range stacks {
		if files := backend.Stack(stacks[i].Place); files.Checkpoint() != "" {
			stacks[i].Stored = files
		}
	}
}

// AllStacks returns a source for each stack that the current login can see. Their exports show no progress, because
// they run side by side.
func AllStacks(ctx context.Context, tool pulumi.CLI) ([]Source, error) {
	names, err := listStacks(ctx, tool)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, errors.New("pulumi lists no stacks; check the login with `pulumi whoami --verbose`")
	}
	tool.Progress = nil
	// A legacy backend lists the stacks of every project by their short names.
	hasProjects := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "/") })
	sources := make([]Source, len(names))
	for i, name := range names {
		sources[i] = Stack(tool, name)
	}
	FindFiles(ctx, tool, sources)
	for i := range sources {
		if !hasProjects && sources[i].Stored.Project == "" {
			sources[i].Place.Project = ""
		}
	}
	return sources, nil
}

// listStacks reads a file backend's directory if Pulumi cannot list it, as one unreadable checkpoint makes that fail.
func listStacks(ctx context.Context, tool pulumi.CLI) ([]string, error) {
	names, err := tool.Stacks(ctx)
	if _, hasRun := errors.AsType[*pulumi.Failure](err); !hasRun {
		return names, err
	}
	backend, _ := store.BackendOf(ctx, tool) // the first failure is the one to report
	if backend.Root == "" {
		if backend.Scheme == "" || backend.IsCloud() {
			return nil, err
		}
		return nil, fmt.Errorf("%w\nOne unreadable checkpoint is enough for that. "+
			"To find it, copy the backend's .pulumi folder, and scan the copy", err)
	}
	for _, stack := range store.StacksIn(backend.Root) {
		names = append(names, stack.DIYName())
	}
	if names == nil {
		return nil, err
	}
	return names, nil
}
