package cli

import (
	"context"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/report"
)

var listHelp = help{
	about:    []string{"Without a selector it shows all resources.", selectorHelp},
	examples: []string{"stack-doctor list --type 'aws:s3/*' --format urns state.json"},
	exits:    exits{ok: "done", trouble: "no resource matches, or the command could not run"},
}

func (p *program) listCommand() *cli.Command {
	format := formatFlag(formatTable, formatTree, formatURNs, formatJSON)
	return &cli.Command{
		Name:        "list",
		Usage:       "show the resources that a selection matches",
		ArgsUsage:   "[selectors] [FILE]",
		Description: listHelp.String(),
		Flags:       slices.Concat([]cli.Flag{format}, selectorFlags(), stackFlags()),
		Action:      action(readListOptions, p.runList),
	}
}

type listOptions struct {
	inputOptions
	selector edit.Selector
	format   string
}

func readListOptions(c *cli.Context) (listOptions, error) {
	input, err := readOneInput(c)
	return listOptions{inputOptions: input, selector: readSelector(c), format: c.String("format")}, err
}

func (p *program) runList(ctx context.Context, opts listOptions) error {
	in, err := p.loadOne(ctx, opts.inputOptions)
	if err != nil {
		return err
	}
	list := report.List{Source: in.Source, State: in.state, Resources: in.state.Resources}
	if !opts.selector.Empty() {
		list.Resources, err = opts.selector.Select(in.state)
		if err != nil {
			return named(in.Name, err)
		}
	}
	switch opts.format {
	case formatJSON:
		return report.ListJSON(p.stdout, list)
	case formatTree:
		return p.print(false, func(out *report.Printer) { out.ListTree(list) })
	case formatURNs:
		return p.print(false, func(out *report.Printer) { out.ListURNs(list) })
	}
	return p.print(false, func(out *report.Printer) { out.ListTable(list) })
}
