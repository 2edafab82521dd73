package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/explain/diagnose"
)

const errorsHead = `# Pulumi's error messages and their cures

<!-- Generated from internal/explain/diagnose by: go test ./internal/cli -update -->

Search this page for the words of your message, or give the message to explain. It takes a whole log, the output of
~--json~, or the message alone. With ~--stack~ or ~--state~ it fills in what the commands below have in capitals, and
leaves out the options that the state rules out.

~~~sh
stack-doctor explain up.log --stack prod
~~~

An option that edits the state is a dry run: it shows the change, and then how to make it.
Each message is produced by a test on the real engine, bridge or API server, and its cure is followed to a working
update, except where its section says otherwise. [How explain reads messages](explain.md#error-messages) has the rules.
`

func TestTheDocsHaveEveryMessage(t *testing.T) {
	page := &reference{}
	page.WriteString(strings.ReplaceAll(errorsHead, "~", "`"))
	page.WriteString("\n| Kind | What happened |\n| --- | --- |\n")
	for _, e := range diagnose.Errors() {
		page.printf("| [`%s`](#%s) | %s |\n", e.Kind, e.Kind, markdown(e.Title))
	}
	for _, e := range diagnose.Errors() {
		page.message(t, e)
	}
	page.WriteString("\n## Errors that are not about the state\n")
	page.paragraph("These get no cause. explain says what they are, and exits 2.")
	page.WriteString("\n| Such as | explain says |\n| --- | --- |\n")
	for _, e := range diagnose.Elsewheres() {
		page.printf("| `%s` | %s |\n", e.Samples[0], markdown(e.Note))
	}
	golden(t, filepath.Join(repository, "docs", "errors.md"), page.String())
}

// message writes the section of one kind. Its commands are those that explain gives for the first sample.
func (r *reference) message(t *testing.T, e *diagnose.Error) {
	r.printf("\n## %s\n\n```text\n%s\n```\n", e.Kind, strings.Join(e.Samples, "\n"))
	r.paragraph(markdown(strings.ToUpper(e.Meaning[:1]) + e.Meaning[1:] + "."))
	r.paragraph(markdown(e.Cure))
	cause := explainedErrors(pipe(t, []byte(e.Samples[0]), "explain", "--format", "json")).Causes[0]
	var lines []string
	for _, option := range cause.Options {
		lines = append(lines, "# Option: "+option.Purpose, option.Command)
	}
	if lines = append(lines, cause.Commands[len(cause.Options):]...); lines != nil {
		r.printf("\n```sh\n%s\n```\n", strings.Join(lines, "\n"))
	}
	if e.NotRun != "" {
		r.paragraph("**Not run:** " + markdown(e.NotRun))
	}
}
