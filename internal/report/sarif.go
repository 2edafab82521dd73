package report

import (
	"cmp"
	"crypto/sha256"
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
				StartLine int `json:"startLine"`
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
	run := sarifRun{Invocations: []sarifInvocation{{Successful: true}}, Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "stack-doctor", Version: version}
	ruleIndex := map[string]int{}
	for i, check := range doctor.Checks() {
		rule := sarifRule{ID: check.ID, Short: sarifText{check.Summary}, Full: sarifText{check.Meaning}, Help: sarifText{check.Effect + " " + check.Advice}}
		rule.Defaults.Level = check.Severity.String()
		ruleIndex[check.ID], run.Tool.Driver.Rules = i, append(run.Tool.Driver.Rules, rule)
	}
	occurrences := map[string]int{}
	listIndex := regexp.MustCompile(`\[\d+\]`)
	for _, r := range scan.Results {
		if invocation := &run.Invocations[0]; r.Err != nil && !r.Skipped {
			invocation.Successful = false
			invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", sarifMessage(r.Name + ": " + r.Err.Error())})
		}
		uri := sarifURI(r)
		for _, f := range r.Findings {
			var location sarifLocation
			location.Physical.Artifact.URI, location.Physical.Region.StartLine = uri, f.Line
			// A fingerprint has nothing that moves: no file name, line or list index.
			identity := strings.Join([]string{r.Project, r.StackName, f.Check, f.URN, listIndex.ReplaceAllString(f.Path, "[]")}, "\x00")
			occurrences[identity]++
			fingerprint := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", identity, occurrences[identity]))
			run.Results = append(run.Results, sarifResult{
				RuleID: f.Check, RuleIndex: ruleIndex[f.Check], Level: f.Severity.String(),
				Message:      sarifMessage(strings.TrimPrefix(f.URN+": "+f.Message, ": ")),
				Locations:    []sarifLocation{location},
				Fingerprints: map[string]string{"stackDoctor/v1": fmt.Sprintf("%x", fingerprint[:16])},
			})
		}
	}
	return writeJSON(out, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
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
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
