package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/report"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

var scanHelp = help{
	about: []string{
		"A FILE is an export or a checkpoint, and - is standard input. A DIR is a DIY backend or a folder of " +
			"exports. With no FILE, DIR or --stack, it reads a pipe if there is one, and otherwise ./state.json.",
	},
	examples: []string{
		"stack-doctor scan state.json",
		"stack-doctor scan --stack dev",
		"stack-doctor scan backend/ --format sarif",
		"stack-doctor scan --all-stacks --format html > fleet.html",
		"stack-doctor scan --all-stacks --baseline baseline.json",
	},
	exits: exits{
		ok:       "no finding is as severe as --fail-on, but for those that are ignored or in the baseline",
		findings: "a finding is as severe as --fail-on, or worse",
		trouble:  "a state could not be read, or the command could not run",
	},
}

func (p *program) scanCommand() *cli.Command {
	flags := []cli.Flag{
		formatFlag(formatText, formatJSON, formatSARIF, formatMarkdown, formatHTML),
		choiceFlag("fail-on", "exit 1 for a finding of this `SEVERITY` or worse", "error", "warning", "note", "never"),
		verboseFlag(),
		textFlag("baseline", "report only the findings that the baseline in `FILE` does not have"),
		textFlag("write-baseline", "record the findings as a baseline in `FILE`"),
	}
	return &cli.Command{
		Name:        "scan",
		Usage:       "find the faults in one or more states",
		ArgsUsage:   "[FILE | DIR]...",
		Description: scanHelp.String(),
		Flags:       slices.Concat(flags, manyStacksFlags(), fleetFlags("scan"), evidenceFlags()),
		Action:      action(readScanOptions, p.runScan),
	}
}

type scanOptions struct {
	inputOptions
	baseline, newBaseline string
	format                string
	verbose               bool
	// failOn is the least severity that makes the exit code 1, unless neverFail is set.
	failOn    doctor.Severity
	neverFail bool
}

func readScanOptions(c *cli.Context) (scanOptions, error) {
	input, err := readInputOptions(c, c.Args().Slice())
	if err != nil {
		return scanOptions{}, err
	}
	failOn, isSeverity := config.ParseSeverity(c.String("fail-on"))
	opts := scanOptions{
		inputOptions: input,
		baseline:     c.String("baseline"),
		newBaseline:  c.String("write-baseline"),
		format:       c.String("format"),
		verbose:      c.Bool("verbose"),
		failOn:       failOn,
		neverFail:    !isSeverity,
	}
	if opts.baseline != "" && opts.newBaseline != "" {
		return opts, errors.New("give --baseline or --write-baseline, not both")
	}
	return opts, nil
}

func (p *program) runScan(ctx context.Context, opts scanOptions) error {
	baseline, err := p.readBaseline(ctx, opts.baseline)
	if err != nil {
		return err
	}
	scan, err := p.scan(ctx, opts)
	if err != nil {
		return err
	}
	if opts.newBaseline != "" {
		if err := p.writeBaseline(ctx, opts.newBaseline, scan.Results); err != nil {
			return err
		}
		baseline = fleet.NewBaseline(scan.Results)
	}
	if baseline != nil {
		scan.Baseline = new(baseline.Apply(scan.Results))
	}
	if err := p.printScan(opts, scan); err != nil {
		return err
	}
	return p.scanOutcome(opts, scan.Results)
}

func (p *program) scan(ctx context.Context, opts scanOptions) (scan report.Scan, err error) {
	evidence, err := p.loadEvidence(ctx, opts.inputOptions)
	if err != nil {
		return scan, err
	}
	sources, isFleet, err := p.fleetSources(ctx, opts.inputOptions)
	if err != nil {
		return scan, err
	}
	scanner := fleet.Scanner{Evidence: evidence, KeepAll: opts.baseline != "" || opts.newBaseline != ""}
	if isFleet {
		scanner.Progress = p.showCount
	}
	results, err := scanner.Scan(ctx, sources)
	switch {
	case err != nil:
		return scan, err
	case fleet.Summarise(results...).States == 0:
		return scan, opts.errNoState()
	case !isFleet && results[0].Err != nil:
		return scan, named(results[0].Name, results[0].Err)
	}
	fleet.NoteUnusedIgnores(results, evidence.Config)
	target := func(r *fleet.Result) suggest.Target { return opts.targetOfResult(r, isFleet) }
	return report.Scan{Results: results, Fleet: isFleet, Target: target}, nil
}

func (p *program) printScan(opts scanOptions, scan report.Scan) error {
	switch opts.format {
	case formatJSON:
		return report.ScanJSON(p.stdout, scan)
	case formatSARIF:
		return report.ScanSARIF(p.stdout, scan, Version())
	case formatMarkdown:
		return report.ScanMarkdown(p.stdout, scan)
	case formatHTML:
		return report.ScanHTML(p.stdout, scan, report.PageOptions{Version: Version(), Verbose: opts.verbose})
	}
	return p.print(opts.verbose, func(out *report.Printer) { out.Scan(scan) })
}

// scanOutcome ends a scan whose report is printed. An unreadable state counts for more than any finding.
func (p *program) scanOutcome(opts scanOptions, results []*fleet.Result) error {
	userSeesReport := opts.format == formatText && isTerminal(p.stdout)
	fails := func(f doctor.Finding) bool { return !opts.neverFail && f.Severity >= opts.failOn }
	var anyUnreadable, anyFails bool
	for _, r := range results {
		if r.Err != nil && !r.Skipped {
			anyUnreadable = true
			if !userSeesReport {
				p.warn(named(r.Name, r.Err).Error())
			}
		}
		anyFails = anyFails || slices.ContainsFunc(r.Findings, fails)
	}
	if anyUnreadable {
		return errReported
	}
	return outcome(nil, anyFails)
}
