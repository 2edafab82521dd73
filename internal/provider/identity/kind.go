package identity

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
)

//go:embed aliases.txt
var aliasTable string

// aliases maps each former or second name of a kind to its first.
var aliases = sync.OnceValue(func() map[string]string {
	first := map[string]string{}
	for line := range strings.Lines(aliasTable) {
		if fields := strings.Fields(line); len(fields) > 2 && fields[0] != "#" {
			for _, name := range fields[2:] {
				first[fields[0]+":"+name] = fields[0] + ":" + fields[1]
			}
		}
	}
	return first
})

var apiVersion = regexp.MustCompile(`^(v\d|alpha$|beta$|latest$)`)

// Kind returns a text that is equal for two types that are known to name one kind of object.
func Kind(typ string) string { return kindOf(typ) }

// kindOf returns a text that is equal for type tokens that are known to name one kind of object.
func kindOf(typ string) string {
	if kind, ok := kube.ParseType(typ); ok {
		return "kubernetes:" + kind.CurrentGroup() + ":" + typeName(typ)
	}
	pkg, rest, _ := strings.Cut(strings.ToLower(typ), ":")
	module, name, _ := strings.Cut(rest, ":")
	// A module may end in the type's own name or in an API version. Neither says what the object is.
	if first, last, _ := strings.Cut(module, "/"); last == name || apiVersion.MatchString(last) {
		module = first
	}
	kind := pkg + ":" + module + ":" + name
	if first, isAlias := aliases()[kind]; isAlias {
		return first
	}
	return kind
}

// typeName returns the last part of a type token, such as BucketPolicy.
func typeName(typ string) string { return typ[strings.LastIndexByte(typ, ':')+1:] }

// partEndings end the names of types that configure another object, and often repeat its ID or its ARN.
var partEndings = []string{
	"Accepter", "Acl", "Association", "Attachment", "Binding", "Block", "Config", "Configuration", "Controls",
	"Logging", "Member", "Notification", "Options", "Permission", "Policy", "Rotation", "Settings", "Tag",
	"Validation", "Version", "Versioning",
}

// partEnding returns the word that marks a type as a part of another object, or "".
func partEnding(typ string) string {
	name := strings.TrimSuffix(typeName(typ), "V2")
	if i := slices.IndexFunc(partEndings, func(ending string) bool { return strings.HasSuffix(name, ending) }); i >= 0 {
		return partEndings[i]
	}
	return ""
}

// extends reports whether one type's name is the other's with more words, as BucketWebsite is Bucket's.
// A version, as in BucketV2, is not a word.
func extends(a, b string) bool {
	long, short := typeName(a), typeName(b)
	if len(long) < len(short) {
		long, short = short, long
	}
	more, found := strings.CutPrefix(long, short)
	if !found || more == "" {
		return false
	}
	return unicode.IsUpper(rune(more[0])) && !apiVersion.MatchString(strings.ToLower(more))
}
