// Package fleet scans states as the commands do: with a configuration, and with what lies around them.
//
// A Source says where one state is read from: a file, a live stack or standard input. Discover finds the sources in
// a directory. A Scanner scans many side by side and compares them with each other, or walks the history of one stack
// in a DIY backend. Evidence is the one builder of a scan's options.
package fleet

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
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
	// Extra are findings about the state's surroundings.
	Extra []doctor.Finding
}

// File returns the source for one file.
func File(path string) Source {
	source := Source{Name: path, Path: path}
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

// AllStacks returns a source for each stack that the current login can see. Their exports show no progress, because
// they run side by side.
func AllStacks(ctx context.Context, tool pulumi.CLI) ([]Source, error) {
	names, err := tool.Stacks(ctx)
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
		if !hasProjects {
			sources[i].Place.Project = ""
		}
	}
	return sources, nil
}
