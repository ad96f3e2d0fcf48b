resource "aws_ses_domain_dkim" "mail" {
  domain = "example.com"
}

resource "aws_route53_record" "dkim" {
  count = 3

  zone_id = "Z0000000EXAMPLE"
  name    = "${aws_ses_domain_dkim.mail.dkim_tokens[count.index]}._domainkey"
  type    = "CNAME"
  ttl     = 300
  records = ["${aws_ses_domain_dkim.mail.dkim_tokens[count.index]}.dkim.amazonses.com"]
}
