package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/report"
)

func (p *program) listCommand() *cli.Command {
	selector := &edit.Selector{}
	return &cli.Command{
		Name: "list", Usage: "show the resources that a selection matches", ArgsUsage: "[selectors] [FILE]",
		Description: help("Without a selector it shows all. "+selectorHelp,
			"stack-doctor list --type 'aws:s3/*' --format urns state.json", "0 done, 2 nothing matches, or it could not run"),
		Flags:  slices.Concat([]cli.Flag{formatFlag("table", "tree", "urns", "json")}, optionFlags(selector.Options()), stackFlags()),
		Action: func(c *cli.Context) error { return p.list(c, selector) },
	}
}

func (p *program) list(c *cli.Context, selector *edit.Selector) error {
	files, err := operands(c, 0, 1)
	if err != nil {
		return err
	}
	in, err := p.loadOne(c, files)
	if err != nil {
		return err
	}
	list := report.List{Source: in.Source, State: in.state, Resources: in.state.Resources}
	if readOptions(c, selector.Options()); !selector.Empty() {
		if list.Resources, err = selector.Select(in.state); err != nil {
			return named(in.Name, err)
		}
	}
	if c.String("format") == "json" {
		return report.ListJSON(p.stdout, list)
	}
	return p.print(false, func(out *report.Printer) {
		map[string]func(report.List){"table": out.ListTable, "tree": out.ListTree, "urns": out.ListURNs}[c.String("format")](list)
	})
}
