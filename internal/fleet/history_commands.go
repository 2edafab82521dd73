package fleet

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// urnsPerLine keeps a command short enough for a shell.
const urnsPerLine = 200

// RestoreCommands returns the dry runs that would undo what is left of an update's harm.
// The URNs are in the state's order, so each command restores what the next one refers to.
func (h *History) RestoreCommands(u *Update) []string {
	if u.Before == "" {
		return nil
	}
	var commands []string
	add := func(urns []string, flags ...string) {
		for part := range slices.Chunk(urns, urnsPerLine) {
			restore := suggest.Doctor("restore", "--from", u.Before).With(flags...)
			for _, urn := range part {
				restore = restore.With("--urn", urn)
			}
			commands = append(commands, suggest.Stack{Name: h.Stack}.Line(restore))
		}
	}
	add(u.Lacking)
	add(u.Damaged, "--overwrite")
	return commands
}

// RepairCommand returns the dry run of a repair of the current state, or "" if that has no error.
func (h *History) RepairCommand() string {
	if current := h.Updates[len(h.Updates)-1]; current.Errors == 0 {
		return ""
	}
	return suggest.Stack{Name: h.Stack}.Line(suggest.Doctor("fix"))
}
