package report

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// The part of SARIF 2.1.0 that a scan needs.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID       string    `json:"id"`
		Short    sarifText `json:"shortDescription"`
		Full     sarifText `json:"fullDescription"`
		Help     sarifText `json:"help"`
		Defaults struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine   int `json:"startLine"`
				StartColumn int `json:"startColumn,omitempty"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

// sarifMessage escapes the brackets by which SARIF text would make a link.
func sarifMessage(text string) sarifText {
	return sarifText{strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)}
}

// A sarifBuilder gathers the results of one run.
type sarifBuilder struct {
	sarifRun
	ruleIndex map[string]int
	// occurrences numbers the findings that are otherwise equal.
	occurrences map[string]int
}

func newSARIFRun(version string) *sarifBuilder {
	b := &sarifBuilder{ruleIndex: map[string]int{}, occurrences: map[string]int{}}
	b.Invocations, b.Results = []sarifInvocation{{Successful: true}}, []sarifResult{}
	b.Tool.Driver = sarifDriver{Name: "stack-doctor", Version: version, Rules: []sarifRule{}}
	return b
}

func (b *sarifBuilder) addRule(rule sarifRule) {
	if _, has := b.ruleIndex[rule.ID]; !has {
		b.ruleIndex[rule.ID] = len(b.Tool.Driver.Rules)
		b.Tool.Driver.Rules = append(b.Tool.Driver.Rules, rule)
	}
}

func (b *sarifBuilder) notify(level, text string) {
	b.Invocations[0].Notifications = append(b.Invocations[0].Notifications,
		sarifNotification{level, sarifMessage(text)})
}

// fail records that something could not be looked at.
func (b *sarifBuilder) fail(reason string) {
	b.Invocations[0].Successful = false
	b.notify("error", reason)
}

type sarifFinding struct {
	rule, level, message, uri string
	line, column              int
	// identity is what a service knows the finding by in later runs. It has nothing that moves, such as a line.
	identity []string
}

func (b *sarifBuilder) add(f sarifFinding) {
	var location sarifLocation
	location.Physical.Artifact.URI = f.uri
	location.Physical.Region.StartLine, location.Physical.Region.StartColumn = f.line, f.column
	identity := strings.Join(f.identity, "\x00")
	b.occurrences[identity]++
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", identity, b.occurrences[identity]))
	fingerprint := hex.EncodeToString(sum[:16])
	b.Results = append(b.Results, sarifResult{
		RuleID: f.rule, RuleIndex: b.ruleIndex[f.rule], Level: f.level, Message: sarifMessage(f.message),
		Locations: []sarifLocation{location},
		// GitHub reads only the second.
		Fingerprints: map[string]string{"stackDoctor/v1": fingerprint, "primaryLocationLineHash": fingerprint},
	})
}

// mostResults is how many GitHub keeps of a run. It refuses a file that has five times as many.
const mostResults = 5000

func (b *sarifBuilder) writeTo(out io.Writer) error {
	if excess := len(b.Results) - mostResults; excess > 0 {
		rank := func(r sarifResult) int { return slices.Index([]string{"error", "warning", "note"}, r.Level) }
		slices.SortStableFunc(b.Results, func(x, y sarifResult) int { return rank(x) - rank(y) })
		b.Results = b.Results[:mostResults]
		b.notify("warning", fmt.Sprintf("Left out, as the least severe: %s. The JSON format has all.",
			words.Count(excess, "result")))
	}
	return writeJSON(out, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{b.sarifRun}})
}

// sarifURI is relative to the working directory where it can be, which is how services find the file in a repository.
func sarifURI(path string) string {
	if dir, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme = "file"
		uri.Path = "/" + strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
