resource "aws_route53_record" "com" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "CNAME"
  ttl     = 300
  records = ["a.example.net"]
}
