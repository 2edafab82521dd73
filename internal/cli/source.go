package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/explain/preview"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

const stdinName = "standard input"

// fileSource returns the source for a path, or for standard input if that is "-".
func (p *program) fileSource(path string) fleet.Source {
	if path != "-" {
		source := fleet.File(path)
		p.readStream = p.readStream || !isRegularFile(path)
		read := source.Read
		source.Read = func(ctx context.Context) ([]byte, error) { // it may be a named pipe
			return interruptibly(ctx, func() ([]byte, error) { return read(ctx) })
		}
		return source
	}
	taken := p.stdinTaken
	p.stdinTaken, p.readStream = true, true
	return fleet.Source{Name: stdinName, Read: func(ctx context.Context) ([]byte, error) {
		if taken {
			return nil, errors.New("it can only be read once")
		}
		return interruptibly(ctx, func() ([]byte, error) { return safefile.ReadAll(p.stdin) })
	}}
}

func (p *program) pulumi(c *cli.Context) pulumi.CLI {
	return pulumi.CLI{Dir: c.String("cwd"), Progress: p.showRunning}
}

func stackSource(tool pulumi.CLI, stack string) fleet.Source {
	source := fleet.Source{Name: "stack " + stack, Stack: stack}
	source.Place.Project, source.Place.Stack = tool.SplitName(stack)
	source.Read = func(ctx context.Context) ([]byte, error) { return tool.Export(ctx, stack) }
	return source
}

// isRegularFile reports whether a command that is pasted later would read the same from a path.
func isRegularFile(path string) bool {
	if path == "" || path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/") {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// piped reports whether standard input has been redirected to something that holds data.
func (p *program) piped() bool {
	file, ok := p.stdin.(*os.File)
	if !ok {
		return p.stdin != nil && !p.stdinTaken
	}
	info, err := file.Stat()
	return err == nil && !p.stdinTaken && (info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 || info.Mode().IsRegular() && info.Size() > 0)
}

// stacks returns the values of --stack, once what goes with them has been checked.
func stacks(c *cli.Context, files []string) ([]string, error) {
	names, dir := c.StringSlice("stack"), c.String("cwd")
	switch info, err := os.Stat(cmp.Or(dir, ".")); {
	case len(names) > 0 && len(files) > 0:
		return nil, errors.New("give a file or --stack, not both")
	case slices.Contains(names, ""):
		return nil, errors.New("--stack is empty")
	case len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names):
		return nil, errors.New("--stack names one stack twice")
	case dir != "" && len(names) == 0 && !c.Bool("all-stacks"):
		return nil, errors.New("--cwd only says where to run pulumi, so it needs --stack")
	case err != nil || !info.IsDir():
		return nil, fmt.Errorf("--cwd: %s is not a directory", dir)
	}
	return names, nil
}

// sources returns the states that a command is for: live stacks, files, a pipe, or ./state.json.
func (p *program) sources(c *cli.Context, files []string) ([]fleet.Source, error) {
	names, err := stacks(c, files)
	if err != nil {
		return nil, err
	}
	var sources []fleet.Source
	tool := p.pulumi(c)
	if c.Command.Name == "scan" && len(names) > 1 { // they run side by side, under one count
		tool.Progress = nil
	}
	for _, name := range names {
		sources = append(sources, stackSource(tool, name))
	}
	for _, file := range files {
		sources = append(sources, p.fileSource(file))
	}
	switch _, err := os.Stat(suggest.DefaultFile); {
	case len(sources) > 0:
		return sources, nil
	case p.piped() && !c.Bool("write"):
		return []fleet.Source{p.fileSource("-")}, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("no file was named, and there is no ./%s. To get one, run: %s", suggest.DefaultFile, snapshot.ExportCommand)
	}
	return []fleet.Source{p.fileSource(suggest.DefaultFile)}, nil
}

// An input is a state as it was read.
type input struct {
	fleet.Source
	data  []byte
	info  fs.FileInfo // of the file, before it was read
	state *snapshot.Snapshot
}

func load(ctx context.Context, source fleet.Source) (*input, error) {
	in := &input{Source: source}
	in.info, _ = os.Stat(source.Path) // Read reports what is wrong with it
	var err error
	if in.data, err = source.Read(ctx); err == nil {
		in.state, err = snapshot.Parse(in.data)
	}
	return in, named(source.Name, err)
}

func named(source string, err error) error {
	if err == nil || errors.Is(err, pulumi.ErrInterrupted) {
		return err
	}
	return fmt.Errorf("%s: %w", source, err)
}

// loadOne reads the one state that a command is for.
func (p *program) loadOne(c *cli.Context, files []string) (*input, error) {
	sources, err := p.sources(c, files)
	if err != nil {
		return nil, err
	}
	if len(sources) > 1 {
		return nil, fmt.Errorf("%s takes one --stack", c.Command.Name)
	}
	return load(c.Context, sources[0])
}

func (in *input) heading() string {
	return report.Heading(in.Source, in.state.Stack, in.state.Project, len(in.state.Resources))
}

func (in *input) isFile() bool { return isRegularFile(in.Path) }

// isPlainExport reports whether Pulumi imports the bytes as they are.
func (in *input) isPlainExport() bool {
	export, err := in.state.Export()
	return len(in.state.Resources) == 0 || err == nil && bytes.Equal(export, in.data)
}

// evidence is what a scan knows beyond the state.
type evidence struct {
	config  *config.Config
	preview *preview.Preview // may be nil
}

func (p *program) loadEvidence(c *cli.Context) (e evidence, err error) {
	e.config = &config.Config{}
	path := c.String("config")
	if path == "" {
		path, err = config.Find()
	}
	if path != "" {
		e.config, err = config.Load(path)
	}
	if file := c.String("preview"); file != "" && err == nil {
		e.preview, err = loadPreview(c.Context, p.fileSource(file), p.pulumi(c))
		// Its messages may quote secrets, and the state that knows them has not been read.
		if errors.As(err, new(*pulumi.Failure)) {
			err = fmt.Errorf("%s: the preview failed, so it is no evidence. `stack-doctor explain` shows Pulumi's reason", file)
		}
	}
	return e, err
}

func (e evidence) options(s *snapshot.Snapshot) doctor.Options {
	options := doctor.Options{Autonamed: e.config.Autonamed}
	if e.preview != nil {
		options.Regenerated = explain.Regenerated(e.preview, s)
	}
	return options
}
