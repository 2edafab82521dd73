package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/fixes"
	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// The errors of a state that Pulumi will not load or import.

const (
	sampleBucket   = "urn:pulumi:dev::shop::aws:s3/bucket:Bucket::assets"
	sampleRole     = "urn:pulumi:dev::shop::aws:iam/role:Role::worker"
	sampleProvider = "urn:pulumi:dev::shop::pulumi:providers:aws::default_6_1_0::0f1e2d3c"

	readTheChange = "That first shows the change: read it, as the stack may have newer work than the file."

	avoidStateRepair = "Do not follow Pulumi's advice to run `pulumi state repair`: where a parent is missing it " +
		"gives the children new URNs, and the next update then deletes them."
)

var integrityError = &Error{
	Kind:  "integrity-error",
	Title: "The state fails Pulumi's integrity check",
	Samples: []string{
		"snapshot integrity failure; refusing to use it: resource " + sampleBucket +
			" refers to unknown provider " + sampleProvider,
		"resource " + sampleBucket + "'s dependency " + sampleRole + " comes after it",
		"child resource " + sampleBucket + " refers to missing parent " + sampleRole,
		"resource " + sampleBucket + "'s dependency " + sampleRole + " refers to missing resource",
		"resource " + sampleBucket + " is specified as being deleted with " + sampleRole + ", which is missing",
		"duplicate resource " + sampleBucket + " (not marked for deletion)",
	},
	Meaning: "the entries of the state do not fit together, so Pulumi refuses to use it",
	Cure:    "Repair the state with fix, which shows each change and keeps a backup. " + avoidStateRepair,
	verdict: explain.Damage,
	words: wording{own: anyOf(`snapshot integrity (?:error|failure)`, `state file contains errors: `,
		`refers to (?:unknown provider|missing parent|missing resource)\b`,
		` (?:parent|dependency) urn:pulumi:.+ comes after it`,
		`being (?:deleted|replaced) with .+, which (?:is missing|comes after it)`,
		`duplicate resource .+ \(not marked for deletion\)`)},
	tailor: tailorIntegrity,
}

var (
	faultyResource = pattern.MustCompile(
		`resource (urn:pulumi:.+?)(?:'s | dependency urn:| refers to | is specified as | \(not marked)`)
	// integrityFaults say what is wrong with that resource, by Pulumi's words for it.
	integrityFaults = [][2]string{
		{"unknown provider", "the state lacks the resource's provider"},
		{"missing parent", "the state lacks the resource's parent"},
		{"missing resource", "the state lacks a resource that this one depends on"},
		{"which is missing", "the state lacks a resource that this one names"},
		{"comes after it", "the resource comes before one that it depends on"},
		{"not marked for deletion", "the state has the resource twice"},
	}
)

func tailorIntegrity(m *match) bool {
	m.setURN(snapshot.URN(m.find(faultyResource)))
	if m.cause.URN != "" { // the banner has the fault far below its first line
		m.cause.Quote = m.quote(faultyResource)
	}
	for _, fault := range integrityFaults {
		if strings.Contains(m.whole(), fault[0]) {
			m.cause.Message = fault[1] + ", so Pulumi refuses to use the state"
			break
		}
	}
	faults := m.refusals()
	if len(faults) > 0 {
		m.cause.Message += ". A scan finds " + countByCheck(faults)
	}
	isImport := m.says("state file contains errors")
	var repair fixes.Choice
	switch {
	case isImport:
		m.cause.Advice = "Repair the file that you imported, and import it with stack-doctor. " + readTheChange +
			" Do not follow Pulumi's advice to use --force: it then refuses to update the stack."
		file := m.fileIf(len(faults) > 0)
		m.prescribe(suggest.Doctor("fix", "--write").OnFile(file), importOver(file))
	case m.State != nil && len(faults) == 0:
		m.cause.Verdict = explain.Uncertain
		m.cause.Message += ". The state that explain has does not have that fault"
		m.cause.Advice = "Either the stack has been repaired since, or that is not the state that Pulumi read."
	case slices.ContainsFunc(faults, func(f doctor.Finding) bool { return !repair.Picks(f) }):
		m.cause.Advice = "Not all of that can be repaired without a decision. Scan the state to see the options. " +
			avoidStateRepair
		m.prescribe(suggest.Doctor("scan"))
	default:
		m.prescribe(suggest.Doctor("fix", "--write"))
	}
	return true
}

// countByCheck returns "parent-missing (2), resource-order (1)".
func countByCheck(findings []doctor.Finding) string {
	var checks []string
	counts := map[string]int{}
	for _, f := range findings {
		if counts[f.Check]++; counts[f.Check] == 1 {
			checks = append(checks, f.Check)
		}
	}
	for i, check := range checks {
		checks[i] = fmt.Sprintf("%s (%d)", check, counts[check])
	}
	return words.Some(checks, mostNames)
}

// importOver returns the dry run of an import that, like Pulumi's, goes ahead whatever the stack holds.
func importOver(file string) suggest.Command {
	return suggest.Doctor("import", "--discard-newer").OnFile(file)
}

// fileIf returns the state's file if that has the fault of the one that was imported, and otherwise the placeholder.
func (m *match) fileIf(hasFault bool) string {
	if !hasFault {
		return suggest.AnyFile
	}
	return cmp.Or(m.StateFile, suggest.AnyFile)
}

var stackMismatch = &Error{
	Kind:    checkid.StackMismatch,
	Title:   "The imported file is of another stack",
	Samples: []string{"resource '" + sampleBucket + "' is from a different stack (dev != prod)"},
	Meaning: "the file that you imported is the state of another stack",
	Cure: "Most often the wrong stack was selected. If you mean to move the state, first give its URNs the new name, " +
		"and never update or destroy the old stack again: both would manage the same objects. " +
		"A stack that still exists is better renamed with Pulumi's own `stack rename`. " +
		"Do not follow Pulumi's advice to use --force: the next update would then delete all that the file has.",
	verdict: explain.Real,
	words:   wording{own: anyOf(`is from a different stack`)},
	tailor:  tailorStackMismatch,
}

var twoStacks = pattern.MustCompile(`is from a different stack \(([\w.-]+) != ([\w.-]+)\)`)

func tailorStackMismatch(m *match) bool {
	from, to := anyOwnStack, suggest.UnknownStack
	if names := twoStacks.FindStringSubmatch(m.text); names != nil {
		from, to = names[1], names[2]
		m.cause.Message = "the file that you imported into the stack " + to + " is the state of the stack " + from
	}
	file := m.fileIf(m.State != nil && m.State.Stack == from)
	m.offer("import it into its own stack", suggest.Doctor("import").OnFile(file).OnStack(from))
	m.offer("move it to the other stack", suggest.Doctor("edit", "restack", "--to-stack", to).OnFile(file))
	return true
}

// notJSON matches what Go says of a file that is empty, cut short, or not the JSON that it expects.
const notJSON = `(?:$|.*(?:JSON|json: |invalid character|EOF|gzip: |unknown field))`

var importUnreadable = &Error{
	Kind:  "import-unreadable",
	Title: "Pulumi cannot read the imported file",
	Samples: []string{
		"invalid character 'ÿ' looking for beginning of value",
		`invalid character '\x1f' looking for beginning of value`,
		"could not deserialize deployment: unexpected end of JSON input",
	},
	Meaning: "the file that you imported is not a plain export: it is in UTF-16 as PowerShell writes it, " +
		"or is compressed, or is a backend's checkpoint",
	Cure:    "Import it with stack-doctor, which reads such a file. " + readTheChange,
	verdict: explain.Real,
	words: wording{
		own: anyOf(`could not deserialize deployment:? ?` + notJSON),
		relayed: anyOf(`^(?:error: )?invalid character '(?:[ÿþï\x{FFFD}]|\\x(?:1f|ff|fe|ef)|\\ufeff)'` +
			`(?: looking for beginning of value|$)`),
	},
	tailor: tailorImportUnreadable,
}

func tailorImportUnreadable(m *match) bool {
	switch {
	case m.says(`'\x1f'`):
		m.cause.Message = "the file that you imported is compressed, and Pulumi only reads plain JSON"
	case m.says("'ï'") || m.says(`'\xef'`) || m.says(`'\ufeff'`):
		m.cause.Message = "the file that you imported begins with a byte order mark, which Pulumi does not read"
	case !m.says("could not deserialize"):
		m.cause.Message = "the file that you imported is in UTF-16, as PowerShell writes it, and not in UTF-8"
	case m.says("json: "):
		m.cause.Message = "a value in the state has the wrong type, so Pulumi cannot read the state"
		m.cause.Advice = "Scan the file to find the value."
		m.prescribe(suggest.Doctor("scan").OnFile(m.fileIf(m.findingsOf(checkid.ResourceMalformed) != nil)))
		return true
	default:
		m.cause.Message = "the file that you imported has no deployment. Most often it is a backend's checkpoint " +
			"or a backup of one, and not an export"
	}
	m.prescribe(importOver(m.fileIf(m.StateFile != "" && !m.IsPlainExport())))
	return true
}

var checkpointUnreadable = &Error{
	Kind:    checkid.CheckpointUnreadable,
	Title:   "Pulumi cannot load the stack's checkpoint",
	Samples: []string{"failed to load checkpoint: unexpected end of JSON input"},
	Meaning: "the stack's file in the backend is empty, cut short or missing, " +
		"or is an export where a checkpoint belongs",
	Cure: "Do not remove the stack. The command changes nothing: it finds the newest whole state among the " +
		"backend's copies, and prints the steps that bring it back.",
	verdict: explain.Damage,
	words:   wording{relayed: anyOf(`failed to load checkpoint:? ?(?:.*code=NotFound|` + notJSON + `)`)},
	tailor: func(m *match) bool {
		if m.says("failed to load checkpoint: EOF") {
			m.cause.Message = "the stack's file in the backend is cut short, " +
				"or a killed update has left the .attrs file beside it empty"
		}
		return pointToRecover(m)
	},
}

func pointToRecover(m *match) bool {
	m.prescribe(suggest.Doctor("recover"))
	return true
}
