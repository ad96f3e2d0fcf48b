package route53test_test

import (
	"errors"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

func (f fixture) protect(names ...string) error {
	in := &route53.CreateResourceRecordSetProtectionsInput{HostedZoneId: &f.id}
	for _, name := range names {
		in.Protections = append(in.Protections, types.ResourceRecordSetProtectionConfig{RecordName: &name, RecordType: types.RRTypeA})
	}
	_, err := f.client.CreateResourceRecordSetProtections(f.t.Context(), in)
	return err
}

func (f fixture) unprotect(name string) error {
	_, err := f.client.DeleteResourceRecordSetProtections(f.t.Context(), &route53.DeleteResourceRecordSetProtectionsInput{
		HostedZoneId: &f.id,
		Protections:  []types.ResourceRecordSetProtectionKey{{RecordName: &name, RecordType: types.RRTypeA}},
	})
	return err
}

func TestProtection(t *testing.T) {
	f := newFixture(t)
	check(t, f.Protect(f.id, "WWW.example.com", types.RRTypeA, "ask <ops>"))
	check(t, f.protect("*.example.com"))
	wantError(t, f.send(create(host("www"))), "InvalidChangeBatch", `www.example.com., type A is protected and cannot be changed. Protection comment: "ask <ops>".`)
	wantError(t, f.deleteZone(), "HostedZoneNotEmpty", "protections")

	in := &route53.ListResourceRecordSetProtectionsInput{HostedZoneId: &f.id, MaxResults: aws.Int32(1)}
	var listed []types.ResourceRecordSetProtection
	for pages := route53.NewListResourceRecordSetProtectionsPaginator(f.client, in); pages.HasMorePages(); {
		page, err := pages.NextPage(t.Context())
		check(t, err)
		listed = append(listed, page.ResourceRecordSetProtections...)
	}
	same(t, listed, []types.ResourceRecordSetProtection{
		{RecordName: aws.String(`\052.example.com.`), RecordType: "A"},
		{RecordName: aws.String("www.example.com."), RecordType: "A", Comment: aws.String("ask <ops>")},
	})
	in.NextToken = aws.String("?")
	_, err := f.client.ListResourceRecordSetProtections(t.Context(), in)
	wantError(t, err, "InvalidPaginationToken", "")

	check(t, f.unprotect("www.example.com."))
	check(t, f.send(create(host("www"))))
}

func TestProtectionRequestsAreAtomic(t *testing.T) {
	const old, fresh = "old.example.com", "new.example.com"
	f := newFixture(t)
	check(t, f.protect(old))
	failures := func(err error) (entries []string) {
		t.Helper()
		refusal, ok := errors.AsType[*types.InvalidResourceRecordSetProtectionBatch](err)
		if !ok {
			t.Fatalf("got %v", err)
		}
		for _, entry := range refusal.Errors {
			entries = append(entries, *entry.RecordName+" "+*entry.Code)
		}
		return entries
	}
	wantError(t, f.protect(old), "ProtectionAlreadyExists", old)
	same(t, status(f.protect(old)), 409)
	same(t, failures(f.protect(fresh, old)), []string{old + " ProtectionAlreadyExists"})
	same(t, failures(f.protect(old, fresh, fresh, "example.net", "a..b")), []string{fresh + " InvalidInput", "example.net InvalidInput", "a..b InvalidInput"})
	same(t, failures(f.unprotect(fresh)), []string{fresh + " ProtectionNotFound"})
	wantError(t, f.protect(make([]string, 101)...), "InvalidInput", "1 to 100")
}
