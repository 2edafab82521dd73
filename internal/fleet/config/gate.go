package config

import (
	"regexp"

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
	c.allows = append(c.allows, allow)
	return err
}

// AllowFor returns the first allow of a resource that is in force, or else one that has expired, or nil.
func (c *Config) AllowFor(urn snapshot.URN) (found *Allow) {
	for _, allow := range c.allows {
		if !glob.Match(allow.URN, string(urn)) {
			continue
		}
		if found = allow; !allow.Expires.HasPassed() {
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

// fileOfType matches what Pulumi's progress lines leave out of a type: aws:s3/bucket:Bucket is shown as aws:s3:Bucket.
var fileOfType = regexp.MustCompile(`/\w+:`)

func longestMatch(patterns []string, typ string) (longest int) {
	for _, pattern := range patterns {
		if glob.Match(pattern, typ) || glob.Match(fileOfType.ReplaceAllString(pattern, ":"), typ) {
			longest = max(longest, len(pattern))
		}
	}
	return longest
}
