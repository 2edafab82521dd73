package diagnose

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// An Elsewhere is a kind of error that no change to the state can cure.
type Elsewhere struct {
	// Note says so, in whole sentences.
	Note    string
	Samples []string
	words   *pattern.Regexp
}

const (
	notTheState   = " That is not about the state: "
	commandFailed = "A command that the program runs has failed." + notTheState + "read that command's output."
)

// commandOutput matches how the command provider introduces what a command has printed.
var commandOutput = pattern.MustCompile(`(?:exit status|exited with status) \d+: running `)

// elsewheres are tried in this order. The first ones can quote any other error.
var elsewheres = []Elsewhere{
	{
		Note: "Pulumi could not write to its backend." + notTheState + "restore the access or the network. " +
			"But the state may now lack what this update did, so read the next preview with care.",
		Samples: []string{"failed to save snapshot: blob (code=Unknown): ExpiredToken"},
		words:   anyOf(`failed to save snapshot`),
	},
	{
		Note:    "The stack's configuration lacks a value." + notTheState + "set the value with `pulumi config set`.",
		Samples: []string{"Missing required configuration variable 'shop:domain'"},
		words:   anyOf(`(?i)missing required configuration|is missing configuration values? '`),
	},
	{
		Note: "The program does not compile, or it stopped with an error of its own." + notTheState +
			"correct the program.",
		Samples: []string{
			"Running program '/src/index.ts' failed with an unhandled exception",
			"Program.cs(4,7): error CS0246: The type or namespace name 'Shop' could not be found",
		},
		words: anyOf(`(?i)\bunhandled (?:exception|error)`, `\bTSError\b|\berror (?:TS|CS|FS|BC)\d{4}`,
			`Traceback \(most recent call last\)`, `\b(?:Syntax|Reference|Type|Name|ModuleNotFound)Error: `,
			`\.go:\d+:\d+: `, `error in compiling Go`, `\bprogram failed: `,
			`[Pp]rogram exited with non-zero exit code`,
			`COMPILATION ERROR|Compilation failed`, `\bon \S+\.(?:ya?ml|json) line \d+`),
	},
	{
		Note: "A permission was denied." + notTheState + "check which account and role Pulumi uses, " +
			"and what they may do.",
		Samples: []string{"AccessDenied: User: arn:aws:iam::111111111111:user/ci is not authorized to perform: s3:Put"},
		words: anyOf(`AccessDenied|UnauthorizedOperation|AuthorizationFailed|PERMISSION_DENIED|Error 403\b`,
			`(?i)permission denied|access denied|is not authorized to|\bforbidden\b|insufficient privileges`),
	},
	{
		Note:    "A provider has no credentials." + notTheState + "log in, or give them through the environment.",
		Samples: []string{"No valid credential sources found"},
		words:   anyOf(`No valid credential sources|NoCredentialProviders|could not find default credentials`),
	},
	{
		Note:    "Pulumi needs the stack's passphrase." + notTheState + "set PULUMI_CONFIG_PASSPHRASE.",
		Samples: []string{"passphrase must be set with PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE"},
		words:   anyOf(`passphrase must be set`, `unable to find either .PULUMI_CONFIG_PASSPHRASE`),
	},
	{
		Note:    "The program declares a resource that is not valid." + notTheState + "correct the program.",
		Samples: []string{"aws:iam/role:Role resource 'worker' has a problem: Missing required argument"},
		words:   anyOf(`resource '.+' has a problem: `, `Duplicate resource URN`),
	},
	{
		Note:    "A policy forbids the change." + notTheState + "correct the program.",
		Samples: []string{"[mandatory] no-public-buckets (aws:s3/bucket:Bucket: assets)"},
		words:   anyOf(`\[mandatory\] `),
	},
	{
		Note:    "A quota or a rate limit was reached." + notTheState + "wait, or have the limit raised.",
		Samples: []string{"VpcLimitExceeded: The maximum number of VPCs has been reached"},
		words:   anyOf(`LimitExceeded|QuotaExceeded|ThrottlingException|Rate exceeded|TooManyRequests`),
	},
}

// Elsewheres returns every kind of error that is known not to be about the state.
func Elsewheres() []Elsewhere { return slices.Clone(elsewheres) }

// findElsewhere returns the note for an error that is not about the state, or "".
func findElsewhere(text string) string {
	for _, e := range elsewheres {
		if e.words.MatchString(text) {
			return e.Note
		}
	}
	return ""
}

// elsewhereNotes has each note once, with the resources that it is about.
type elsewhereNotes []*elsewhereNote

type elsewhereNote struct {
	text  string
	names []string
	urns  map[snapshot.URN]bool
}

func (notes *elsewhereNotes) add(text string, urn snapshot.URN) {
	at := slices.IndexFunc(*notes, func(n *elsewhereNote) bool { return n.text == text })
	if at < 0 {
		at, *notes = len(*notes), append(*notes, &elsewhereNote{text: text, urns: map[snapshot.URN]bool{}})
	}
	if note := (*notes)[at]; urn != "" && !note.urns[urn] {
		note.urns[urn] = true
		note.names = append(note.names, urn.Name())
	}
}

func (notes elsewhereNotes) has(urn snapshot.URN) bool {
	return slices.ContainsFunc(notes, func(n *elsewhereNote) bool { return n.urns[urn] })
}

func (notes elsewhereNotes) sentences() []string {
	var texts []string
	for _, note := range notes {
		text := note.text
		if note.names != nil {
			text = "The error of " + words.Some(note.names, mostNames) + ": " + text
		}
		texts = append(texts, text)
	}
	return texts
}
