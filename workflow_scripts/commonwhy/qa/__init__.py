"""SocialIQA: answers, and the reasoning steps behind them."""
