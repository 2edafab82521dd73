package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/inspect"
	"github.com/stack-doctor/stack-doctor/internal/report"
)

const formatMermaid = "mermaid"

var showHelp = help{
	about: []string{
		"It changes nothing. For each selected resource it shows the ID, flags and provider, the inputs and outputs " +
			"with their sizes and with secrets masked, the findings, and what it depends on. Its impact is a tree of " +
			"what a delete would take with it, and one of what a replacement may.",
		"A long value is cut short, unless --path names it or --verbose is given.",
		selectorHelp,
	},
	examples: []string{
		"stack-doctor show --name orders --stack prod",
		"stack-doctor show --id vpc-123 --path outputs.tags state.json",
		"stack-doctor show --name cluster --format mermaid state.json",
	},
	exits: exits{ok: "done, whatever it found", trouble: "no resource or path matches, or the command could not run"},
}

func (p *program) showCommand() *cli.Command {
	flags := []cli.Flag{
		listFlag("path", "show only the value at this `PATH`, such as inputs.tags or tags.team"),
		formatFlag(formatText, formatJSON, formatMermaid),
		verboseFlag(),
		configFlag(),
	}
	return &cli.Command{
		Name:        "show",
		Usage:       "show a resource, and what would go with it",
		ArgsUsage:   "[selectors] [FILE]",
		Description: showHelp.String(),
		Flags:       slices.Concat(flags, selectorFlags(), stackFlags()),
		Action:      action(readShowOptions, p.runShow),
	}
}

type showOptions struct {
	inputOptions
	selector edit.Selector
	paths    []property.Path
	format   string
	verbose  bool
}

func readShowOptions(c *cli.Context) (showOptions, error) {
	input, err := readOneInput(c)
	opts := showOptions{
		inputOptions: input, selector: readSelector(c), format: c.String("format"), verbose: c.Bool("verbose"),
	}
	for _, text := range c.StringSlice("path") {
		path, err := property.ParsePath(text)
		if err != nil {
			return opts, fmt.Errorf("--path %s: %w", text, err)
		}
		opts.paths = append(opts.paths, path)
	}
	return opts, cmp.Or(err, opts.selector.Validate())
}

func (p *program) runShow(ctx context.Context, opts showOptions) error {
	evidence, err := p.loadEvidence(ctx, opts.inputOptions)
	if err != nil {
		return err
	}
	in, err := p.loadOne(ctx, opts.inputOptions)
	if err != nil {
		return err
	}
	request := inspect.Request{Resources: in.state.Resources, Paths: opts.paths, Config: evidence.Config}
	if !opts.selector.Empty() {
		if request.Resources, err = opts.selector.Select(in.state); err != nil {
			return named(in.Name, err)
		}
	}
	request.Findings, _ = evidence.Config.For(in.FullName(in.state)).Apply(evidence.Findings(in.state))
	views, err := inspect.Look(in.state, request)
	if err != nil {
		return named(in.Name, err)
	}
	show := report.Show{
		Source: in.Name, Heading: in.heading(), Views: views, IsNarrowed: opts.paths != nil, Target: opts.targetOf(in),
	}
	switch opts.format {
	case formatJSON:
		return report.ShowJSON(p.stdout, show)
	case formatMermaid:
		return p.print(false, func(out *report.Printer) { out.ShowMermaid(show) })
	}
	return p.print(opts.verbose, func(out *report.Printer) { out.Show(show) })
}
