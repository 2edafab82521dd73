package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

var listHelp = help{
	about: []string{
		"Without a selector it shows all resources. A DIR is a DIY backend or a folder of exports.", selectorHelp,
	},
	examples: []string{
		"stack-doctor list --type 'aws:s3/*' --format urns state.json",
		"stack-doctor list --all-stacks --type pulumi:providers:aws --provider-version 5",
		"stack-doctor list backend/ --id vpc-123",
		"stack-doctor list --sort size --stack prod",
	},
	exits: exits{ok: "done", trouble: "no resource matches, a state could not be read, or the command could not run"},
}

func (p *program) listCommand() *cli.Command {
	flags := []cli.Flag{
		formatFlag(formatTable, formatTree, formatURNs, formatJSON),
		choiceFlag("sort", "list in this `ORDER`: as in the state, or the largest first", "state", "size"),
	}
	return &cli.Command{
		Name:        "list",
		Usage:       "show the resources that a selection matches, in one state or many",
		ArgsUsage:   "[selectors] [FILE | DIR]",
		Description: listHelp.String(),
		Flags:       slices.Concat(flags, selectorFlags(), stackFlags(), fleetFlags("look in")),
		Action:      action(readListOptions, p.runList),
	}
}

type listOptions struct {
	inputOptions
	selector edit.Selector
	format   string
	bySize   bool
}

func readListOptions(c *cli.Context) (listOptions, error) {
	input, err := readOneInput(c)
	opts := listOptions{inputOptions: input, selector: readSelector(c), format: c.String("format")}
	if opts.bySize = c.String("sort") == "size"; opts.bySize && opts.format == formatTree {
		return opts, errors.New("a tree has an order of its own, so it takes no --sort size")
	}
	return opts, cmp.Or(err, opts.selector.Validate())
}

func (p *program) runList(ctx context.Context, opts listOptions) error {
	sources, isFleet, err := p.fleetSources(ctx, opts.inputOptions)
	if err != nil {
		return err
	}
	if isFleet {
		return p.listFleet(ctx, opts, sources)
	}
	listing := fleet.List(ctx, sources[0], opts.selector)
	if listing.Err != nil {
		return named(listing.Name, listing.Err)
	}
	return p.printList(opts, report.List{States: []*fleet.Listing{listing}})
}

func (p *program) listFleet(ctx context.Context, opts listOptions, sources []fleet.Source) error {
	listings, err := fleet.ListEach(ctx, sources, opts.selector, p.showCount)
	if err != nil {
		return err
	}
	if len(listings) == 0 {
		return opts.errNoState()
	}
	var matches, unreadable int
	for _, listing := range listings {
		matches += len(listing.Rows)
		if listing.Err != nil {
			unreadable++
			p.warn(named(listing.Name, listing.Err).Error())
		}
	}
	if matches == 0 {
		return fmt.Errorf("%w in %s", edit.ErrNoMatch, words.Count(len(listings)-unreadable, "state"))
	}
	if err := p.printList(opts, report.List{States: listings, Fleet: true}); err != nil || unreadable == 0 {
		return err
	}
	return errReported
}

func (p *program) printList(opts listOptions, list report.List) error {
	list.BySize = opts.bySize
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
