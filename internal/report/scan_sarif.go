package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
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

// ScanSARIF writes a scan for code scanning services.
func ScanSARIF(out io.Writer, scan Scan, version string) error {
	run := sarifRun{Invocations: []sarifInvocation{sarifOutcome(scan.Results)}, Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "stack-doctor", Version: version}
	ruleIndex := map[string]int{}
	for i, check := range doctor.Checks() {
		ruleIndex[check.ID] = i
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRuleOf(check))
	}
	fingerprints := newFingerprinter()
	for _, r := range scan.Results {
		uri := sarifURI(r)
		for _, f := range r.Findings {
			var location sarifLocation
			location.Physical.Artifact.URI = uri
			location.Physical.Region.StartLine, location.Physical.Region.StartColumn = f.Line, f.Column
			message := f.Message
			if f.URN != "" {
				message = f.URN + ": " + message
			}
			run.Results = append(run.Results, sarifResult{
				RuleID:       f.Check,
				RuleIndex:    ruleIndex[f.Check],
				Level:        f.Severity.String(),
				Message:      sarifMessage(message),
				Locations:    []sarifLocation{location},
				Fingerprints: map[string]string{"stackDoctor/v1": fingerprints.next(r, f)},
			})
		}
	}
	return writeJSON(out, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func sarifRuleOf(check doctor.Check) sarifRule {
	rule := sarifRule{
		ID:    check.ID,
		Short: sarifText{check.Summary},
		Full:  sarifText{check.Meaning},
		Help:  sarifText{check.Effect + " " + check.Advice},
	}
	rule.Defaults.Level = check.Severity.String()
	return rule
}

// sarifOutcome says whether every state could be read, and why not.
func sarifOutcome(results []*fleet.Result) sarifInvocation {
	var failures []sarifNotification
	for _, r := range results {
		if r.Status() == fleet.Unreadable {
			failures = append(failures, sarifNotification{"error", sarifMessage(r.Name + ": " + r.Err.Error())})
		}
	}
	return sarifInvocation{Successful: failures == nil, Notifications: failures}
}

// A fingerprinter gives findings the IDs by which a service recognises them in later scans.
// An ID depends on nothing that moves: no file name, line or list index.
// Findings that are otherwise equal are numbered.
type fingerprinter struct {
	listIndex   *regexp.Regexp
	occurrences map[string]int
}

func newFingerprinter() fingerprinter {
	return fingerprinter{regexp.MustCompile(`\[\d+\]`), map[string]int{}}
}

func (p fingerprinter) next(r *fleet.Result, f doctor.Finding) string {
	path := p.listIndex.ReplaceAllString(f.Path, "[]")
	identity := strings.Join([]string{r.Project, r.StackName, f.Check, f.URN, path}, "\x00")
	p.occurrences[identity]++
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", identity, p.occurrences[identity]))
	return hex.EncodeToString(sum[:16])
}

// sarifURI is relative to the working directory where it can be, which is how services find the file in a repository.
func sarifURI(r *fleet.Result) string {
	path := cmp.Or(r.Path, r.Stack, "stdin")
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
