package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// fileSource returns the source for a path, or for standard input if that is "-".
func (p *program) fileSource(path string) fleet.Source {
	if path == "-" {
		return p.stdinSource()
	}
	if !isRegularFile(path) {
		p.readStream = true
	}
	source := fleet.File(path)
	read := source.Read
	source.Read = func(ctx context.Context) ([]byte, error) { // it may be a named pipe
		return interruptibly(ctx, func() ([]byte, error) { return read(ctx) })
	}
	return source
}

// errPipeToPlugin stands in for a read that would never end. Pulumi gives a plugin a pipe whether the user has made one
// or not, and does not close it.
var errPipeToPlugin = errors.New("`pulumi plugin run` does not pass on a pipe. Name a file, or use --stack")

func (p *program) stdinSource() fleet.Source {
	taken := p.stdinTaken
	p.stdinTaken, p.readStream = true, true
	return fleet.Source{Name: "standard input", Read: func(ctx context.Context) ([]byte, error) {
		if taken {
			return nil, errors.New("it can only be read once")
		}
		if suggest.AsPlugin {
			return nil, errPipeToPlugin
		}
		return interruptibly(ctx, func() ([]byte, error) { return safefile.ReadAll(p.stdin) })
	}}
}

// pulumi returns the Pulumi CLI, to be run in dir.
func (p *program) pulumi(dir string) pulumi.CLI { return pulumi.CLI{Dir: dir, Progress: p.showRunning} }

// isRegularFile reports whether a command that is pasted later would read the same from a path.
func isRegularFile(path string) bool {
	if path == "" || path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/") {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// hasUnreadPipe reports whether standard input is redirected to something that holds data, and no source has taken it.
func (p *program) hasUnreadPipe() bool {
	if p.stdinTaken || p.stdin == nil || suggest.AsPlugin {
		return false
	}
	file, ok := p.stdin.(*os.File)
	if !ok {
		return true
	}
	info, err := file.Stat()
	if err != nil {
		return false
	}
	isPipe := info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0
	return isPipe || info.Mode().IsRegular() && info.Size() > 0
}

// sources returns the states that a command is for: those named, or else a pipe, or else ./state.json.
// There is at least one. tool exports the live stacks.
func (p *program) sources(opts inputOptions, tool pulumi.CLI) ([]fleet.Source, error) {
	var sources []fleet.Source
	for _, name := range opts.stacks {
		sources = append(sources, fleet.Stack(tool, name))
	}
	for _, file := range opts.files {
		sources = append(sources, p.fileSource(file))
	}
	if len(sources) > 0 {
		return sources, nil
	}
	if p.hasUnreadPipe() && !opts.ignorePipe {
		return []fleet.Source{p.stdinSource()}, nil
	}
	if suggest.AsPlugin && !opts.ignorePipe { // there may be one, and ./state.json may be another state
		return nil, errPipeToPlugin
	}
	if _, err := os.Stat(suggest.DefaultFile); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("no file was named, and there is no ./%s. To get one, run: %s",
			suggest.DefaultFile, snapshot.ExportCommand)
	}
	return []fleet.Source{p.fileSource(suggest.DefaultFile)}, nil
}

// loadOne reads the state of a command that takes at most one file or stack.
func (p *program) loadOne(ctx context.Context, opts inputOptions) (*input, error) {
	sources, err := p.sources(opts, p.pulumi(opts.cwd))
	if err != nil {
		return nil, err
	}
	return load(ctx, sources[0])
}

// An input is a state as it was read.
type input struct {
	fleet.Source
	data  []byte
	info  fs.FileInfo // of the file, before it was read
	state *snapshot.Snapshot
	// placement is worked out once, on demand: it costs a pass over a checkpoint.
	placement func() fleet.Placement
}

// load reads and parses a state. Even with an error, the input holds what could be read.
func load(ctx context.Context, source fleet.Source) (*input, error) {
	in := &input{Source: source}
	in.placement = sync.OnceValue(in.locate)
	in.info, _ = os.Stat(source.Path) // Read reports what is wrong with it
	var err error
	in.data, err = source.Read(ctx)
	if err == nil {
		in.state, err = source.Parse(in.data)
	}
	return in, named(source.Name, err)
}

func (in *input) locate() fleet.Placement {
	if in.state == nil { // a live stack whose checkpoint cannot be read
		return fleet.Placement{LiveName: in.Stack}
	}
	return in.Locate(in.state)
}

// parseSource reads a file that is not a state, and names it in an error.
func parseSource[T any](ctx context.Context, source fleet.Source, parse func([]byte) (T, error)) (parsed T, err error) {
	data, err := source.Read(ctx)
	if err == nil {
		parsed, err = parse(data)
	}
	return parsed, named(source.Name, err)
}

// named says which source an error is about. An interruption is about none.
func named(source string, err error) error {
	if err == nil || errors.Is(err, pulumi.ErrInterrupted) {
		return err
	}
	return fmt.Errorf("%s: %w", source, err)
}

func (in *input) heading() string {
	return report.Heading(in.Source, in.state.Stack, in.state.Project, len(in.state.Resources))
}

func (in *input) isFile() bool { return isRegularFile(in.Path) }

// isPlainExport reports whether Pulumi imports the bytes as they are.
func (in *input) isPlainExport() bool {
	if len(in.state.Resources) == 0 {
		return true
	}
	export, err := in.state.Export()
	return err == nil && bytes.Equal(export, in.data)
}
