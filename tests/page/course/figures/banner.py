import matplotlib.pyplot as plt

_, charts = plt.subplots(1, 3, figsize=(14, 3))
for power, chart in enumerate(charts, 1):
    chart.plot([x**power for x in range(9)])
    chart.set_title(f"Power {power}")
