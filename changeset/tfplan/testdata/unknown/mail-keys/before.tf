resource "aws_route53_record" "old" {
  zone_id = "Z0000000EXAMPLE"
  name    = "old"
  type    = "CNAME"
  ttl     = 300
  records = ["old.example.net"]
}
