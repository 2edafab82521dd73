package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
)

// fleetFlags are for a command that can work on all stacks. verb begins the first one's help.
func fleetFlags(verb string) []cli.Flag {
	return []cli.Flag{
		boolFlag("all-stacks", verb+" every stack that the current pulumi login can see"),
		textFlag("project", "take only the stacks of the project `NAME`"),
	}
}

// fleetSources returns the states that a command reads, and whether they are reported as a fleet: a directory and
// --all-stacks always are, even with one state.
func (p *program) fleetSources(ctx context.Context, opts inputOptions) ([]fleet.Source, bool, error) {
	if opts.isLive() || opts.allStacks {
		sources, err := p.liveSources(ctx, opts)
		return sources, opts.allStacks || len(opts.stacks) > 1, err
	}
	given, err := p.sources(opts, p.pulumi(opts.cwd))
	if err != nil {
		return nil, false, err
	}
	sources, hadDirectory, err := fleet.Discover(given)
	if err != nil {
		return nil, false, err
	}
	isFleet := hadDirectory || len(sources) > 1
	sources, err = opts.narrow(sources)
	return sources, isFleet, err
}

// liveSources returns the stacks of --stack or --all-stacks.
func (p *program) liveSources(ctx context.Context, opts inputOptions) (sources []fleet.Source, err error) {
	tool := p.pulumi(opts.cwd)
	if opts.allStacks {
		if sources, err = fleet.AllStacks(ctx, tool); err != nil {
			return nil, err
		}
		return opts.narrow(sources)
	}
	if len(opts.stacks) > 1 { // they run under one count
		tool.Progress = nil
	}
	for _, name := range opts.stacks {
		sources = append(sources, fleet.Stack(tool, name))
	}
	fleet.FindFiles(ctx, tool, sources)
	return opts.narrow(sources)
}

func (o inputOptions) narrow(sources []fleet.Source) ([]fleet.Source, error) {
	if sources = fleet.OfProject(sources, o.project); len(sources) == 0 {
		return nil, o.errNoneOfProject()
	}
	return sources, nil
}

// errNoneOfProject keeps a misspelt project from passing for a healthy one.
func (o inputOptions) errNoneOfProject() error {
	return fmt.Errorf("none of the stacks is of the project %q", o.project)
}

// errNoState is for a fleet in which nothing turned out to be a state that was asked for.
func (o inputOptions) errNoState() error {
	if o.project != "" {
		return o.errNoneOfProject()
	}
	return errors.New("none of the JSON files there is a Pulumi state")
}
