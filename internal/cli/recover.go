package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/recovery"
	"github.com/stack-doctor/stack-doctor/internal/report"
)

var recoverHelp = help{
	about: []string{
		"It changes nothing. It says what has happened, and prints numbered steps whose commands can be pasted in " +
			"order: after a killed update, for a checkpoint that is empty, cut short, missing or an export, and for " +
			"a key that is lost or has moved. It tries the passphrase in PULUMI_CONFIG_PASSPHRASE.",
		"Locks and backups can be read in a backend at file://. For any other DIY backend, copy its .pulumi folder " +
			"and name the copy as DIR. With a DIR it does not run pulumi.",
	},
	examples: []string{"stack-doctor recover --stack prod", "stack-doctor recover backend/ --stack shop/prod"},
	exits: exits{
		ok:       "it found nothing to recover from",
		findings: "there are steps to take",
		trouble:  "it could not look at the stack",
	},
}

func (p *program) recoverCommand() *cli.Command {
	return &cli.Command{
		Name:        "recover",
		Usage:       "get the steps that bring back a stack that Pulumi cannot work on",
		ArgsUsage:   "[DIR] --stack NAME",
		Description: recoverHelp.String(),
		Flags: append(storedStackFlags(),
			boolFlag("lost-key", "the key to the secrets is gone for good: print the steps that give them up"),
			verboseFlag(),
			configFlag(),
		),
		Action: action(readRecoverOptions, p.runRecover),
	}
}

type recoverOptions struct {
	storedStackOptions
	keyIsLost bool
}

func readRecoverOptions(c *cli.Context) (recoverOptions, error) {
	stack, err := readStoredStackOptions(c)
	return recoverOptions{storedStackOptions: stack, keyIsLost: c.Bool("lost-key")}, err
}

func (p *program) runRecover(ctx context.Context, opts recoverOptions) error {
	evidence, err := p.loadEvidence(ctx, opts.inputOptions)
	if err != nil {
		return err
	}
	plan, err := recovery.Look(ctx, recovery.Request{
		Tool: p.pulumi(opts.cwd), Name: opts.stack, Dir: opts.backend, Evidence: evidence, KeyIsLost: opts.keyIsLost,
	})
	if err != nil {
		return err
	}
	if opts.format == formatJSON {
		err = report.RecoveryJSON(p.stdout, plan)
	} else {
		err = p.print(opts.verbose, func(out *report.Printer) { out.Recovery(plan) })
	}
	return outcome(err, len(plan.Steps) > 0)
}
