package diagnose

import (
	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// notFoundCode matches how clouds say it.
const notFoundCode = `\b(?:[A-Z][\w.]*)?NotFound(?:Exception|Fault)?\b|\bNoSuch[A-Z]\w+|` +
	`(?i:status ?(?:code)?[=: ]+404|error 404)\b|could not be found`

var objectNotFound = &Error{
	Kind:  "object-not-found",
	Title: "A refresh or a delete does not find the object",
	Samples: []string{
		"refreshing " + sampleRole + ": worker-10f5ebe could not be found",
		`Status=404 Code="ResourceGroupNotFound" Message="Resource group 'shop' could not be found."`,
		"deleting IAM Role (worker-10f5ebe): NoSuchEntity: The role cannot be found",
	},
	Meaning: "the provider does not find the object, and calls that an error. Either the object was deleted " +
		"outside Pulumi, or the credentials are for another account or region",
	Cure: "First confirm the account and the region that Pulumi uses, and look for the object there. " +
		"If it exists, change nothing in the state: the credentials are wrong, or what is missing is something that " +
		"the object uses. Only if it is really gone, forget its entry. " +
		"If the program still has the resource, the next update then creates it again.",
	NotRun:  "all but the first, which a test provider gives under the real bridge.",
	verdict: explain.Uncertain,
	words: wording{
		relayed: anyOf(notFoundCode),
		common:  anyOf(`\bnot found\b`, `\b(?:does not|doesn.t|no longer) exists?\b`),
	},
	tailor: tailorNotFound,
}

var (
	cloudNotFound = pattern.MustCompile(notFoundCode)
	azureNotFound = pattern.MustCompile(`Code="\w*NotFound"|ERROR CODE: \w*NotFound`)
	// errorCode matches the name that a cloud gives an error, which says more than the words after it.
	errorCode = pattern.MustCompile(`\b[A-Z]\w+(?:Fault|Exception|Violation)\b`)
	// otherNotFound matches what is missing on this machine or in the stack, and an ID that the program gives.
	otherNotFound = pattern.MustCompile(
		`(?i)executable|\bfile\b|\bprofile\b|command not found|\bchart\b|in the stack|` +
			`\bplugin\b|resource '.*' does not exist`)
)

func tailorNotFound(m *match) bool {
	if !m.missesOwnObject() || otherNotFound.MatchString(urnInText.ReplaceAllString(m.text, "")) {
		return false
	}
	if m.operation() == deleting {
		m.takeOnlyStep(preview.Delete, preview.Replace)
	}
	if entry := m.entry(); entry != nil && !entry.IsManaged() {
		return false
	}
	if !m.noteIfSettled() {
		m.offer("only if the object is gone from the right account, forget it", m.forget())
	}
	return true
}

// missesOwnObject reports whether the entry's own object is meant. A create or an update may miss any other.
func (m *match) missesOwnObject() bool {
	if code := errorCode.FindString(m.text); code != "" && !cloudNotFound.MatchString(code) {
		return false
	}
	op, run := m.operation(), m.message.Run
	if op != unknownOperation {
		return op == refreshing || op == deleting
	}
	mayBeRefresh := run == nil || run.Command != preview.UpdateCommand
	isClouds := m.cause.URN != "" && cloudNotFound.MatchString(m.text) || azureNotFound.MatchString(m.text)
	return mayBeRefresh && isClouds
}
