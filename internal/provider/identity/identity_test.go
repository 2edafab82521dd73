package identity_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

type object = statetest.Map

// An entry is a resource with a provider of its own, unless it shares the provider's name with another.
type entry struct {
	typ, id         string
	inputs, outputs object
	provider        string
	settings        object
}

func read(t *testing.T, entries ...entry) (*snapshot.Snapshot, []*identity.Object) {
	t.Helper()
	s := statetest.New("dev")
	providers := map[string]string{}
	for i, e := range entries {
		pkg := snapshot.PackageOf(e.typ)
		if providers[pkg+e.provider] == "" {
			providers[pkg+e.provider] = statetest.Reference(s.Provider(pkg, e.provider+"_", e.settings))
		}
		s.Custom(e.typ, fmt.Sprint("r", i), e.id, e.inputs, e.outputs).Provider = providers[pkg+e.provider]
	}
	parsed, err := snapshot.Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	var objects []*identity.Object
	reader := identity.NewReader(parsed)
	for _, r := range parsed.Resources {
		if r.IsManaged() {
			objects = append(objects, reader.Object(r))
		}
	}
	return parsed, objects
}

func (e entry) as(typ string) entry { e.typ = typ; return e }

func (e entry) withID(id string) entry { e.id = id; return e }

func (e entry) with(outputs object) entry { e.outputs = outputs; return e }

func (e entry) under(provider string, settings object) entry {
	e.provider, e.settings = provider, settings
	return e
}

func kubeconfig(server, token string) object {
	return object{"kubeconfig": fmt.Sprintf("current-context: c\ncontexts: [{name: c, context: {cluster: k}}]\n"+
		"clusters: [{name: other, cluster: {server: x}}, {name: k, cluster: {server: %q}}]\n"+
		"users: [{user: {token: %s}}]", server, token)}
}

func uid(text string) object { return object{"metadata": object{"uid": text}} }

type comparison struct {
	name string
	a, b entry
	want identity.Verdict
}

const (
	same, unsure, different = identity.Same, identity.Unsure, identity.Different

	topicARN = "arn:aws:sns:eu-west-1:111111111111:t"
	zoneID   = "/subscriptions/s/resourceGroups/shop/providers/Microsoft.Network/dnsZones/z"
)

var (
	europe, america = object{"region": "eu-west-1"}, object{"region": "us-east-1"}

	bucket     = entry{typ: statetest.Bucket, id: "logs", outputs: object{"arn": "arn:aws:s3:::logs"}}
	topic      = entry{typ: "aws:sns/topic:Topic", id: topicARN, outputs: object{"arn": topicARN}}
	rule       = entry{typ: "aws:ec2/route:Route", id: "r-1"}
	thing      = entry{typ: "acme:index:Thing", id: "main"}
	deployment = entry{typ: "kubernetes:apps/v1:Deployment", id: "default/web"}
	zone       = entry{typ: "azure-native:network:Zone", id: zoneID}
	attachment = entry{
		typ: "aws:iam/rolePolicyAttachment:RolePolicyAttachment", id: "worker-2025",
		inputs: object{"role": "worker", "policyArn": "arn:aws:iam::aws:policy/ReadOnly"},
	}
)

func ofTypes() []comparison {
	account := entry{typ: "gcp:serviceAccount/account:Account", id: "projects/p/serviceAccounts/a"}
	record := entry{typ: "cloudflare:index/record:Record", id: "ce515de0"}
	policy := entry{typ: "aws:iam/policy:Policy", id: "p", outputs: object{"arn": "arn:aws:iam::111111111111:policy/p"}}
	secretARN := object{"arn": "arn:aws:secretsmanager:eu-west-1:111111111111:secret:s"}
	version := entry{typ: "aws:secretsmanager/secretVersion:SecretVersion", id: "s|1", outputs: secretARN}
	topicPolicy := topic.as("aws:sns/dataProtection:DataProtection")
	topicPolicy.inputs = topic.outputs
	dataset := entry{typ: "gcp:bigquery/dataset:Dataset", id: "projects/p/datasets/d"}
	return []comparison{
		{"BucketV2", bucket.with(nil), bucket.with(nil).as("aws:s3/bucketV2:BucketV2"), same},
		{"a respelt token", account, account.as("gcp:serviceaccount/account:Account"), same},
		{"a short token", rule, rule.as("aws:ec2:Route"), same},
		{"a declared alias", record, record.as("cloudflare:index/dnsRecord:DnsRecord"), same},
		{"an API version of Azure", zone, zone.as("azure-native:network/v20180501:Zone"), same},
		{"letter case in Azure", zone,
			zone.withID("/subscriptions/s/resourcegroups/SHOP/providers/Microsoft.Network/dnszones/z"), same},
		{"another Azure package", zone, zone.as("azure:dns/zone:Zone"), unsure},
		{"a group that moved", deployment, deployment.as("kubernetes:extensions/v1beta1:Deployment"), same},
		{"another kind", deployment, deployment.as("kubernetes:core/v1:Service"), different},
		{"a UID", deployment.with(uid("u")), deployment.with(uid("u")).as("kubernetes:acme.io/v1:Workload"), same},
		{"a patch", deployment.with(uid("u")), deployment.with(uid("u")).as(deployment.typ + "Patch"), different},
		{"another package", bucket, bucket.as("aws-native:s3:Bucket"), same},
		{"an ARN under another name", topic, topic.as("aws-native:sns:Topic").with(object{"topicArn": topicARN}), same},
		{"a policy with an ARN of its own", policy, policy.as("aws-native:iam:ManagedPolicy"), same},
		{"an ID that became the ARN", topic, topic.withID("t"), same},
		{"a bucket's policy", bucket, bucket.as("aws:s3/bucketPolicy:BucketPolicy").with(nil), different},
		{"a part with its parent's ARN", bucket, bucket.as("aws:s3/bucketWebsite:BucketWebsite"), different},
		{"two parts", bucket.as("aws:s3/bucketAcl:BucketAcl"), bucket.as("aws:s3/bucketPolicy:BucketPolicy"),
			different},
		{"two versions of a secret", version, version.withID("s|2"), different},
		{"a dataset and an access", dataset, dataset.as("gcp:bigquery/datasetAccess:DatasetAccess"), different},
		{"an ARN as an input", topic.withID("t"), topicPolicy, different},
		{"unrelated types", thing, thing.as("acme:index:Other"), different},
	}
}

func ofPlaces() []comparison {
	encrypted := func(text string) object { return object{"kubeconfig": statetest.Ciphertext(text)} }
	role := func(account string) object {
		return object{"region": "eu-west-1", "assumeRole": `{"roleArn":"arn:aws:iam::` + account + `:role/x"}`}
	}
	keys := func(key string) object { return object{"region": "eu-west-1", "accessKey": key} }
	tuned := object{"region": "eu-west-1", "version": "7.0.0", "skipRegionValidation": "true", "insecure": "false"}
	return []comparison{
		{"an upgrade", rule.under("a", europe), rule.under("b", tuned), same},
		{"a region in the outputs", rule.with(europe), rule.under("b", europe), same},
		{"an unknown region", rule, rule.under("b", europe), unsure},
		{"two regions", rule.under("a", europe), rule.under("b", america), different},
		{"two regions under one provider", rule.with(europe), rule.with(america), different},
		{"one ARN from two regions", bucket.under("a", europe), bucket.under("b", america), same},
		{"one ARN in two regions", bucket.with(object{"arn": "arn:aws:s3:::logs", "region": "a"}),
			bucket.with(object{"arn": "arn:aws:s3:::logs", "region": "b"}), unsure},
		{"two accounts", rule.under("a", role("111111111111")), rule.under("b", role("222222222222")), different},
		{"two ARNs", bucket, bucket.with(object{"arn": "arn:aws-cn:s3:::logs"}), different},
		{"other keys", rule.under("a", keys("1")), rule.under("b", keys("2")), unsure},
		{"renewed keys", rule.under("default_6", keys("1")), rule.under("default_7", keys("2")), same},
		{"another profile", rule.under("default_6", object{"profile": "a"}), rule.under("default_7",
			object{"profile": "b"}), unsure},
		{"two buckets", thing.with(object{"bucket": "a"}), thing.with(object{"bucket": "b"}), different},
		{"two owners", thing.under("a", object{"owner": "a"}), thing.under("b", object{"owner": "b"}), different},
		{"two clusters", deployment.under("a", kubeconfig("a", "t")), deployment.under("b", kubeconfig("b", "t")),
			different},
		{"a new token", deployment.under("a", kubeconfig("a", "t")), deployment.under("b", kubeconfig("a", "u")), same},
		{"a kubeconfig in JSON", deployment.under("a", kubeconfig("a", "t")),
			deployment.under("b", object{"kubeconfig": `{"clusters":[{"cluster":{"server":"a"}}]}`}), same},
		{"hidden clusters", deployment.under("a", encrypted("1")), deployment.under("b", encrypted("2")), unsure},
		{"hidden clusters, one UID", deployment.with(uid("u")).under("a", encrypted("1")),
			deployment.with(uid("u")).under("b", encrypted("2")), same},
		{"hidden clusters, two UIDs", deployment.with(uid("u")).under("a", encrypted("1")),
			deployment.with(uid("v")).under("b", encrypted("2")), different},
		{"made again in one cluster", deployment.with(uid("u")), deployment.with(uid("v")), same},
	}
}

func ofIDs() []comparison {
	otherPolicy, hiddenRole := attachment.withID("worker-2026"), attachment.withID("worker-2026")
	otherPolicy.inputs = object{"role": "worker", "policyArn": "arn:aws:iam::aws:policy/Admin"}
	hiddenRole.inputs = object{"role": statetest.Ciphertext("x"), "policyArn": attachment.inputs["policyArn"]}
	target := entry{typ: "aws:lb/targetGroupAttachment:TargetGroupAttachment", id: "1"}
	on := func(port int) object { return object{"targetGroupArn": topicARN, "targetId": "i-1", "port": port} }
	loose := func(e entry) comparison { return comparison{"the ID " + e.id + " of " + e.typ, e, e, unsure} }
	random := entry{typ: "random:index/randomInteger:RandomInteger", id: "83"}
	return []comparison{
		{"attached twice", attachment, attachment.withID("worker-2026"), same},
		{"another policy", attachment, otherPolicy, different},
		{"an encrypted end", attachment, hiddenRole, different},
		{"attached from two regions", attachment.under("a", europe), attachment.withID("2").under("b", america), same},
		{"attached in two accounts", attachment.under("a", object{"allowedAccountIds": `["1"]`}),
			attachment.withID("2").under("b", object{"allowedAccountIds": `["2"]`}), different},
		{"a target twice", target.with(on(80)), target.with(on(80)).withID("2").
			as("aws:alb/targetGroupAttachment:TargetGroupAttachment"), same},
		{"a target on two ports", target.with(on(80)), target.with(on(81)).withID("2"), different},
		{"equal random values", random, random, different},
		loose(thing.withID("0001-01-01 00:00:00 +0000 UTC")), loose(thing.withID("2026-01-02T03:04:05Z")),
		loose(thing.withID("missing ID")), loose(thing.withID("None")),
		loose(thing.as("pulumi-nodejs:dynamic:Resource")), loose(thing.as("local:index/file:File")),
		loose(thing.as("aws:acm/certificateValidation:CertificateValidation")),
	}
}

func comparisons() []comparison { return slices.Concat(ofTypes(), ofPlaces(), ofIDs()) }

func TestCompare(t *testing.T) {
	names := []string{different: "different", unsure: "unsure", same: "same"}
	for _, c := range comparisons() {
		s, objects := read(t, c.a, c.b)
		got, reverse := identity.Compare(objects[0], objects[1]), identity.Compare(objects[1], objects[0])
		if got != c.want || reverse != c.want {
			t.Errorf("%s: got %s, and %s the other way round; want %s", c.name, names[got], names[reverse],
				names[c.want])
		}
		if shared := identity.Shared(identity.Contested(s)); (len(shared) == 1) != (c.want == same) {
			t.Errorf("%s: %d shared objects, where the verdict is %s", c.name, len(shared), names[c.want])
		}
	}
}

func TestTheIndexFindsWhatCompareWould(t *testing.T) {
	var pool []entry
	for _, c := range comparisons() {
		pool = append(pool, c.a, c.b)
	}
	for seed := range 8 {
		random := statetest.Rand(seed)
		entries := make([]entry, 200)
		for i := range entries {
			entries[i] = statetest.Pick(random, pool)
			if other := statetest.Pick(random, pool); random.IntN(2) == 0 {
				entries[i] = entries[i].under(fmt.Sprint(other.provider, random.IntN(8)), other.settings)
			}
			if random.IntN(4) == 0 {
				entries[i].outputs = statetest.Pick(random, pool).outputs
			}
		}
		_, objects := read(t, entries...)
		for _, least := range []identity.Verdict{unsure, same} {
			checkIndex(t, seed, least, objects)
		}
	}
}

func checkIndex(t *testing.T, seed int, least identity.Verdict, objects []*identity.Object) {
	t.Helper()
	index := identity.NewIndex(least)
	for _, o := range objects {
		index.Add(o)
	}
	for _, o := range objects {
		found := slices.Collect(index.Matches(o))
		for _, other := range objects {
			want := other != o && identity.Compare(o, other) >= least
			if slices.Contains(found, other) != want {
				t.Fatalf("seed %d, verdict %d: want a match %t for\n%s\n%s", seed, least, want,
					o.Entry.Entry.Raw, other.Entry.Entry.Raw)
			}
		}
	}
}

func TestATrailGivesEachVerdict(t *testing.T) {
	old, hidden := rule.under("a", europe), rule.under("b", nil)
	for name, c := range map[string]struct {
		older, newer []entry
		want         identity.Verdict
	}{
		"renamed":               {[]entry{old}, []entry{thing, old}, same},
		"in an unknown region":  {[]entry{old}, []entry{thing, hidden}, unsure},
		"in another region":     {[]entry{old}, []entry{rule.under("b", america)}, different},
		"gone":                  {[]entry{old}, []entry{thing}, different},
		"gone, beside its like": {[]entry{old, hidden}, []entry{thing, hidden}, different},
	} {
		older, objects := read(t, c.older...)
		newer, _ := read(t, c.newer...)
		holder, got := identity.NewTrail(older, newer).Holder(objects[0].Entry)
		if got != c.want || (holder == nil) != (c.want == different) {
			t.Errorf("%s: the verdict is %d, want %d; has a holder: %t", name, got, c.want, holder != nil)
		}
	}
}

func TestALocationContradictsAProvider(t *testing.T) {
	dataset := entry{typ: "gcp:bigquery/dataset:Dataset", id: "projects/p/datasets/d"}
	for _, c := range []struct {
		entry entry
		want  string
	}{
		{topic, ""},
		{topic.under("a", europe), ""},
		{bucket.under("a", america), ""},
		{topic.under("a", america), "region"},
		{topic.under("a", object{"allowedAccountIds": `["111111111111"]`}), ""},
		{topic.under("a", object{"allowedAccountIds": `["222222222222"]`}), "account"},
		{dataset.under("a", object{"project": "p"}), ""},
		{dataset.under("a", object{"project": "q"}), "project"},
		{zone.under("a", object{"subscriptionId": "S"}), ""},
		{zone.under("a", object{"subscriptionId": "t"}), "subscription"},
	} {
		s, objects := read(t, c.entry)
		r := objects[0].Entry
		if got := identity.Locate(r).Contradiction(s.Provider(r.Provider)); got != c.want {
			t.Errorf("%s under %v: got %q, want %q", r.ID, c.entry.settings, got, c.want)
		}
	}
}

func TestGlobalNamesHoldAcrossStacks(t *testing.T) {
	global := func(e entry) string {
		s, objects := read(t, e)
		return identity.NewReader(s).Global(objects[0].Entry)
	}
	if name := global(bucket); name == "" || name != global(bucket.as("aws:s3/bucketV2:BucketV2").under("b", europe)) {
		t.Error("a bucket is not known under its other type")
	}
	if global(bucket) == global(bucket.as("aws:s3/bucketPolicy:BucketPolicy")) {
		t.Error("a bucket has the name of its policy")
	}
	if global(rule.under("a", europe)) != "" || global(attachment) != "" {
		t.Error("an object in an unknown account has a name")
	}
}
