# What the made-up zone example.com (Z0000000EXAMPLE) should hold.
# The apex NS and SOA are left out, and stay as they are.

# Two weighted records become one simple record.
- Name: api.example.com
  Type: A
  TTL: 60
  ResourceRecords: [192.0.2.2]

# A CNAME becomes an alias. The balancer's zone ID follows from its name.
- Name: www.example.com
  Type: A
  AliasTarget:
    DNSName: web-1.us-east-1.elb.amazonaws.com

# The rest is current.json in equivalent forms, and makes no change.
- Name: Example.COM
  Type: MX
  TTL: 3600
  ResourceRecords: [20 MX2.example.net, 10 mx1.example.net]
- Name: example.com
  Type: TXT
  TTL: 3600
  ResourceRecords: [v=spf1 mx -all]
- Name: "*.preview.example.com"
  Type: AAAA
  TTL: 300
  ResourceRecords: ["2001:0DB8:0:0:0:0:0:1"]
- Name: shop.example.com
  Type: A
  AliasTarget:
    DNSName: dualstack.Shop-1.us-east-1.elb.amazonaws.com
