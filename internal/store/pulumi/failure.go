package pulumi

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/text/mask"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// The kinds of failure that callers act on. Pulumi's exit code does not tell them apart, but its messages do.
var (
	ErrIntegrity    = errors.New("the state fails Pulumi's integrity check")
	ErrUnloadable   = errors.New("the stack's checkpoint cannot be loaded")
	ErrOtherProject = errors.New("the directory does not have the stack's program")
	ErrNoStack      = errors.New("the backend has no such stack")
	ErrKey          = errors.New("the key to the stack's secrets does not work")
)

// signs are the phrases by which Pulumi's messages show each kind.
var signs = map[error][]string{
	ErrIntegrity:  {"snapshot integrity"},
	ErrUnloadable: {"failed to load checkpoint"},
	ErrNoStack:    {"no stack named"},
	ErrKey:        {"decrypt", "secrets manager", "message authentication failed", "invalid ciphertext"},
	ErrOtherProject: {
		"no Pulumi.yaml", "no project file found", "doesn't match Pulumi.yaml", "project 'main' could not be read",
	},
}

// A Failure is a run of pulumi that did not succeed. Its text has Pulumi's messages, masked,
// and what to do about them.
type Failure struct {
	// Lines are Pulumi's messages, masked and shortened.
	Lines []string

	text     string
	messages string
	killed   bool
}

func (f *Failure) Error() string { return f.text }

// Messages returns all that Pulumi wrote, which may hold secrets.
func (f *Failure) Messages() string { return f.messages }

// Is reports whether the failure is of one of the kinds above.
func (f *Failure) Is(kind error) bool { return containsAny(f.messages, signs[kind]...) }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// ProjectHint is for a command that has found no project.
const ProjectHint = "Run this in the project's directory, or name that directory with --cwd."

// hints say what to do about Pulumi's messages. The first whose sign is in them is shown.
var hints = []struct{ sign, hint string }{
	{"currently locked", "Another update holds the stack's lock. Wait for it to finish. " +
		"If you are sure that it is no longer running, run `pulumi cancel`. " +
		"To see what a killed update has left, run `stack-doctor recover`."},
	{"Another update is currently in progress", "Another update is running. Wait for it to finish. " +
		"If you are sure that it has stopped, run `pulumi cancel`."},
	{"incorrect passphrase", "The passphrase in PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE is " +
		"not this stack's, or the state was encrypted with a different passphrase."},
	{"passphrase must be set", "Set PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE: " +
		"stack-doctor does not prompt for the passphrase."},
	{"failed to load checkpoint", "For the way back, run `stack-doctor recover`."},
	{"no stack selected", "Name the stack with --stack."},
	{"no stack named", "Check the stack's name with `pulumi stack ls`. " +
		"If it is in another project, name that project's directory with --cwd."},
	{"no Pulumi.yaml", ProjectHint},
	{"no project file found", ProjectHint},
	{"name of the stack must be", ProjectHint},
}

// Failure describes what went wrong with a stack, given Pulumi's messages about it.
func (c CLI) Failure(what, messages, stack string) *Failure {
	f := &Failure{text: what, messages: messages}
	shown := messages
	if f.Is(ErrIntegrity) {
		shown = integrityError(messages)
	}
	place := suggest.Stack{Name: stack, Dir: c.Dir}
	for line := range strings.Lines(c.masked(shown)) {
		if line = strings.TrimSpace(line); line != "" {
			f.Lines = append(f.Lines, line)
		}
	}
	f.Lines = shorten(f.Lines)
	for i, line := range f.Lines {
		f.Lines[i] = place.Prose(words.Plain(line))
		f.text += "\n    " + f.Lines[i]
	}
	for _, h := range hints {
		if strings.Contains(messages, h.sign) {
			f.text += "\n" + place.Prose(h.hint)
			break
		}
	}
	return f
}

// shorten keeps both ends of a long message: some languages put the error before their stack trace, and some after.
func shorten(lines []string) []string {
	const first, last = 12, 8
	if len(lines) <= first+last+1 {
		return lines
	}
	gap := "(" + words.Count(len(lines)-first-last, "more line") + ")"
	return slices.Concat(lines[:first], []string{gap}, lines[len(lines)-last:])
}

func (c CLI) masked(messages string) string {
	if c.Mask == nil {
		return mask.New().Text(messages)
	}
	return c.Mask.Text(messages)
}

var bannerError = regexp.MustCompile(`(?m)^\s*(?:Read )?Error: +(.*)$`)

// integrityError takes the error out of the long banner that Pulumi prints around it. The rest of the banner
// recommends `pulumi state repair`, after which the next update may delete and recreate resources.
func integrityError(messages string) string {
	if match := bannerError.FindStringSubmatch(messages); match != nil {
		return match[1]
	}
	for line := range strings.Lines(messages) {
		if strings.Contains(line, "snapshot integrity") {
			return line
		}
	}
	return messages
}
