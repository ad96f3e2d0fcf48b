resource "aws_eip" "web" {}

resource "aws_route53_record" "mail" {
  zone_id = "Z0000000EXAMPLE"
  name    = "mail"
  type    = "A"
  ttl     = 300
  records = [aws_eip.web.public_ip]
}

resource "aws_route53_record" "mx" {
  zone_id = "Z0000000EXAMPLE"
  name    = "example.com"
  type    = "MX"
  ttl     = 300
  records = ["10 mail.example.com."]
}
