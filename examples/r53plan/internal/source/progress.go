package source

import (
	"context"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/service/route53"
)

// A countingClient shows progress while a large zone is listed, by several requests at
// once. It embeds the SDK's client so as to keep the calls that live.Client leaves out.
type countingClient struct {
	*route53.Client
	notef  func(format string, args ...any)
	listed atomic.Int64
}

func (c *countingClient) ListResourceRecordSets(ctx context.Context, in *route53.ListResourceRecordSetsInput, opts ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	const every = 3000 // ten pages
	if in.StartRecordName == nil {
		c.listed.Store(0) // A listing begins.
	}
	out, err := c.Client.ListResourceRecordSets(ctx, in, opts...)
	if err != nil {
		return nil, err
	}
	page := int64(len(out.ResourceRecordSets))
	listed := c.listed.Add(page)
	if listed/every > (listed-page)/every {
		c.notef("Read %d record sets so far.", listed/every*every)
	}
	return out, nil
}
