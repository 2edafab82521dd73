package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
)

// writeFlags are those of every command that changes a state.
func writeFlags(live bool) []cli.Flag {
	flags := []cli.Flag{writeFlag(), textFlag("output", "write the result to `FILE`, or - for standard output", "o"), verboseFlag()}
	if !live {
		return flags
	}
	return slices.Concat(flags, liveWriteFlags())
}

func writeFlag() cli.Flag { return boolFlag("write", "make the change, after saving a backup") }

func liveWriteFlags() []cli.Flag {
	return append(stackFlags(),
		boolFlag("yes", "with --stack and --write: do not ask"),
		boolFlag("verify", "with --stack and --write: preview before and after, and roll back if that brings a new "+
			"create, replace or delete"),
		boolFlag("drop-pending", "with --stack and --write: go ahead although import discards pending operations"),
	)
}

// editFlags adds to writeFlags what fix has under flags of its own.
func editFlags(live bool) []cli.Flag {
	return append(writeFlags(live), skipNullSecretsFlag(), configFlag())
}

func skipNullSecretsFlag() cli.Flag {
	return listFlag("skip", "with the `CHECK` secret-null: write a state whose secrets are all null")
}

const writeExitCodes = "0 done, or nothing to do; 1 --verify failed; 2 refused, also in a dry run, or it could not run"

// checkIDs reads a flag that takes check IDs, repeated or with commas.
func checkIDs(c *cli.Context, flag string) ([]string, error) {
	var ids []string
	for _, value := range c.StringSlice(flag) {
		for id := range strings.SplitSeq(value, ",") {
			check, err := config.FindCheck(strings.TrimSpace(id))
			if err != nil {
				return nil, fmt.Errorf("--%s: %w", flag, err)
			}
			ids = append(ids, check.ID)
		}
	}
	return ids, nil
}
