package mask

import (
	"encoding/base64"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/credential"
)

// collectPlaintexts returns the texts in the secrets of a --show-secrets export, which may recur anywhere in it.
func collectPlaintexts(entries iter.Seq[*snapshot.Resource]) *textSet {
	known := newTextSet()
	for r := range entries {
		for _, mark := range r.Marks {
			if mark.Kind != jsonscan.Special {
				continue
			}
			// Some providers wrap their whole copy of the inputs; only the secrets inside it are the user's.
			wrapper := int(mark.Start) == r.Outputs.Get(snapshot.InputsCopy).Offset
			addPlaintexts(known, r.Marked(mark).Plaintext(), !wrapper)
		}
		if isGeneratedSecret(r) {
			addSecret(known, r.Entry.Get("importID").Text())
			addSecret(known, r.Outputs.Get("result").Text())
		}
	}
	return known
}

func addPlaintexts(known *textSet, v property.Value, secret bool) {
	switch {
	case v.IsSecret():
		addPlaintexts(known, v.Plaintext(), true)
		return
	case secret && v.IsString():
		addSecret(known, v.Text())
	case secret && v.IsNumber() && len(v.Raw) >= shortestPart:
		known.add(v.Raw)
	}
	for step, child := range v.Children() {
		if step.Key != sig.Key {
			addPlaintexts(known, child, secret)
		}
	}
}

// addCredentials adds the texts that their key or a sibling shows to be credentials.
func addCredentials(known *textSet, v property.Value) {
	labelled := map[property.Step]bool{}
	for _, step := range labelledChildren(v) {
		labelled[step] = true
	}
	for step, child := range v.Children() {
		switch text := child.Text(); {
		case child.IsObject(), child.IsArray():
			addCredentials(known, child)
		case len(text) >= shortestPart && (labelled[step] || credential.IsAssignedTo(step.Key)):
			addSecret(known, text)
		}
	}
}

func addSecret(known *textSet, text string) {
	if text == property.Masked || text == sig.UnknownStringValue {
		return
	}
	known.add(text)
	known.add(strings.TrimSpace(text))
	if len(text) < shortestPart { // too short for search to decode
		known.add(base64.StdEncoding.EncodeToString([]byte(text)))
	}
	// The secret may itself be the encoded form, as in a Kubernetes Secret.
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && isReadable(string(decoded)) {
		known.add(string(decoded))
	}
}

func isReadable(text string) bool {
	isControl := func(c rune) bool { return unicode.IsControl(c) && !unicode.IsSpace(c) }
	return len(text) >= shortestPart && utf8.ValidString(text) && !strings.ContainsFunc(text, isControl)
}

// isGeneratedSecret reports whether the resource is a random secret. One is imported by giving its value as the ID.
func isGeneratedSecret(r *snapshot.Resource) bool {
	return r.Package() == "random" && (strings.HasSuffix(r.Type, "Password") || strings.HasSuffix(r.Type, "Bytes"))
}
