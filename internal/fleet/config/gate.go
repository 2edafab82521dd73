package config

import (
	"regexp"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/document/strictyaml"
	"github.com/stack-doctor/stack-doctor/internal/provider/nature"
	"github.com/stack-doctor/stack-doctor/internal/text/glob"
)

// An Allow lets the replacement or deletion of some resources through the gate of explain.
type Allow struct {
	URN, Reason string
	Expires     Expiry
	Line        int
}

func (c *Config) readAllow(n strictyaml.Node) error {
	allow := &Allow{Line: n.Line()}
	err := n.Mapping(map[string]strictyaml.Reader{
		"urn": strictyaml.Text(&allow.URN), "reason": strictyaml.Text(&allow.Reason), "expires": allow.Expires.read,
	})
	if err == nil && (allow.URN == "" || allow.Reason == "") {
		err = n.Errorf("an allow needs a urn and a reason")
	}
	if err == nil && !strings.HasPrefix(allow.URN, "urn:") && !strings.HasPrefix(allow.URN, "*") {
		err = n.Errorf("%q is no pattern for a whole URN; for a name, write %q", allow.URN, "*::"+allow.URN)
	}
	c.allows = append(c.allows, allow)
	c.allowURNs.Add(allow.URN)
	return err
}

// AllowFor returns the first allow of a resource that is in force, or else one that has expired, or nil.
func (c *Config) AllowFor(urn snapshot.URN) (found *Allow) {
	for _, i := range c.allowURNs.Matching(string(urn)) {
		found = c.allows[i]
		if !found.Expires.HasPassed() {
			break
		}
	}
	return found
}

func (c *Config) readHoldsData(n strictyaml.Node) error {
	return n.Mapping(map[string]strictyaml.Reader{
		"add": strictyaml.Texts(&c.dataAdded), "remove": strictyaml.Texts(&c.dataRemoved),
	})
}

// HoldsData reports whether a resource's type holds data. The longest pattern that matches overrules the built-in list.
func (c *Config) HoldsData(urn snapshot.URN) bool {
	if len(c.dataAdded)+len(c.dataRemoved) > 0 {
		typ := urn.Parts().Type
		if added, removed := longestMatch(c.dataAdded, typ), longestMatch(c.dataRemoved, typ); added+removed > 0 {
			return added >= removed
		}
	}
	return nature.HoldsData(urn)
}

func longestMatch(patterns []string, typ string) (longest int) {
	for _, pattern := range patterns {
		if matchesType(pattern, typ) {
			longest = max(longest, len(pattern))
		}
	}
	return longest
}

// fileOfType matches what Pulumi's progress lines leave out of a type: aws:s3/bucket:Bucket is shown as aws:s3:Bucket.
var fileOfType = regexp.MustCompile(`/[\w*]+:|/(\*)$`)

// matchesType takes either spelling, in the pattern and in the type.
func matchesType(pattern, typ string) bool {
	short := func(text string) string { return fileOfType.ReplaceAllString(text, ":$1") }
	return glob.Match(pattern, typ) || glob.Match(pattern, short(typ)) || glob.Match(short(pattern), typ)
}
