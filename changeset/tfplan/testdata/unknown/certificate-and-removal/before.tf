resource "aws_route53_record" "blog" {
  zone_id = "Z0000000EXAMPLE"
  name    = "blog"
  type    = "CNAME"
  ttl     = 300
  records = ["blog.example.net"]
}
