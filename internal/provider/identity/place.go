package identity

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// placeKeys name what says where an object is, for types whose ID is only unique there.
// Most are outputs. A provider's settings fill in those that the outputs lack.
var placeKeys = []string{
	"region", "zone", "location", "accountId", "project", "subscriptionId", "tenantId", "organization",
	"apiServer", "kubeContext", "clusterIdentifier",
	"arn", "selfLink", "zoneId", "namespace", "bucket", "function", "functionName", "qualifier", "restApi", "apiId",
	"cluster", "clusterName", "userPoolId", "repository", "database", "registryId", "domainName", "logGroupName",
	"autoscalingGroupName", "scalableDimension", "eventBusName",
}

// A fact is one thing that is known of where an object is.
type fact struct {
	key   int // in placeKeys, or for a Provider in parts
	value string
}

// A place is all that is known of where an object is, in the order of placeKeys.
type place []fact

// placeOf builds a place from what value says of each key. "" is not known.
func placeOf(value func(key string) string) place {
	var where place
	for i, key := range placeKeys {
		if text := value(key); text != "" {
			where = append(where, fact{i, text})
		}
	}
	return where
}

// excludes reports whether two places differ in something that both know.
func (p place) excludes(other place) bool {
	return slices.ContainsFunc(p, func(f fact) bool {
		return slices.ContainsFunc(other, func(g fact) bool { return f.key == g.key && f.value != g.value })
	})
}

// DifferingPlace returns the first output that puts the objects of two entries in different places, or "".
func DifferingPlace(a, b *snapshot.Resource) string {
	for _, key := range placeKeys {
		here, there := output(a, key), output(b, key)
		if here != "" && there != "" && !strings.EqualFold(here, there) {
			return key
		}
	}
	return ""
}

// known returns a bit for each key that the place has.
func (p place) known() uint64 {
	var bits uint64
	for _, f := range p {
		bits |= 1 << f.key
	}
	return bits
}

// ownFact returns what the entry itself says of a key in placeKeys, in one spelling.
func ownFact(r *snapshot.Resource, where Location, key string) string {
	switch key {
	case "region":
		if where.Region != "" {
			return strings.ToLower(where.Region)
		}
		return strings.ToLower(output(r, key))
	case "zone", "location":
		return strings.ToLower(strings.ReplaceAll(output(r, key), " ", ""))
	case "arn":
		arn, _ := arnOf(r)
		return arn
	case "accountId":
		if where.Account != "" {
			return where.Account
		}
	case "project":
		if where.Project != "" {
			return where.Project
		}
	case "selfLink": // its host and API version change with the provider
		if _, path, found := strings.Cut(output(r, key), "/projects/"); found {
			return path
		}
	case "subscriptionId", "tenantId", "organization", "apiServer", "kubeContext", "clusterIdentifier":
		return "" // as outputs, these mean other things
	}
	return output(r, key)
}

// regionlessTypes have no ARN to show that every region of an account holds the same object.
var regionlessTypes = []string{
	"aws:iam:rolepolicy", "aws:iam:userpolicy", "aws:iam:grouppolicy", "aws:iam:policyattachment",
	"aws:iam:rolepolicyattachment", "aws:iam:userpolicyattachment", "aws:iam:grouppolicyattachment",
	"aws:iam:groupmembership", "aws:iam:usergroupmembership", "aws:route53:record",
}

// IsPlaceKey reports whether a property with this key says where an object is.
func IsPlaceKey(key string) bool { return slices.Contains(placeKeys, key) }
