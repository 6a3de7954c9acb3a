// Picks each figure's frame, and shows it.
{
	document.documentElement.classList.add("js");
	const all = (selector, root = document) => [...root.querySelectorAll(selector)];
	const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
	const reveal = (element) => element?.scrollIntoView({ block: "nearest" });
	const target = (hash) => document.getElementById(decodeURI(hash.slice(1)));
	const files = {};
	const failures = {};
	let presented;

	// Retry at a new address: the old one may hang.
	function request(name, tag = "img") {
		if (files[name]) return files[name];
		const tries = failures[name] ?? 0;
		const element = document.createElement(tag);
		element.src = window.lessonPictures?.[name] ?? (tries ? `${name}?${tries}` : name);
		if (tag === "script") document.head.append(element);
		return new Promise((resolve, reject) => {
			element.onload = () => resolve((files[name] = element));
			element.onerror = reject;
			setTimeout(reject, 4000 * (tries + 1));
		}).catch(() => {
			failures[name] = tries + 1;
			element.src = "";
			throw name;
		});
	}

	function least(items, cost) {
		const costs = items.map(cost);
		return costs.indexOf(Math.min(...costs.filter(Number.isFinite)));
	}

	function connect(figure) {
		const find = (selector) => figure.querySelector(selector);
		const flag = (name, on) => figure.classList.toggle(name, on);
		const controls = all(".control", figure).map((box) => ({ box, ...JSON.parse(box.dataset.control) }));
		const indexIn = (frame, control) => Math.floor(frame / control.stride) % control.values.length;
		const sum = (term) => controls.reduce((total, control) => total + term(control), 0);
		const frameOf = (index) => sum((control) => index(control) * control.stride);
		const chosen = () => frameOf(({ box }) => (box.querySelector(":checked, [type=range]")?.value ?? 1) - 1);
		const stepped = (by, control) => (control?.values[indexIn(wanted, control) + by] ? wanted + by * control.stride : wanted);
		const steps = (frame) => sum((control) => Math.abs(indexIn(frame, control) - indexIn(wanted, control)));
		const nearest = (state, limit) => least(states, (its, frame) => its === state && steps(frame) <= limit && steps(frame));
		let { table, file, frames, shown, near, far, stepper } = JSON.parse(find("script[type]").text);
		let wanted, playing, press, unsure, held, stale;
		let reach = -1; // steps ahead to load
		let loading = 0;
		const states = Array(frames).fill("missing");

		function content(slot, frame) {
			const [contents, order] = table[slot];
			return contents[order ? order[frame] : frame % contents.length];
		}

		function show(frame) {
			for (const element of all("[data-slot]", figure)) {
				const { slot, alt } = element.dataset;
				const value = content(slot, frame);
				if (alt) element.alt = content(alt, frame);
				if (value === element.shown) continue;
				element.shown = value;
				if (element.src) element.src = files[value].getAttribute("src");
				else if (element.matches(".handle")) element.style = value && `--x:${value[0]};--y:${value[1]}`;
				else element.innerHTML = value;
			}
			for (const box of all(".slider", figure)) {
				box.querySelector("input").ariaValueText = [box.querySelector(".position"), ...all(".live dl div", figure)].map((element) => element.textContent);
			}
			shown = frame;
		}

		async function load(frame) {
			states[frame] = "loading";
			loading++;
			try {
				table ||= (await request(file, "script")).table;
				await Promise.all(all(".live img", figure).map((image) => request(content(image.dataset.slot, frame))));
				states[frame] = "ready";
			} catch (name) {
				flag("failed", states[wanted] !== "ready");
				// A file that is gone was replaced.
				fetch(name, { method: "HEAD", signal: AbortSignal.timeout(1500) }).then(({ status }) => flag("stale", (stale ||= status === 404)), () => {});
				await pause(1500);
				states[frame] = "missing";
			}
			loading--;
			update();
		}

		// Load few at once, so the wanted frame never waits.
		function update() {
			let frame = nearest("ready", steps(shown));
			if (frame >= 0) show(frame);
			if (frame === wanted) flag("failed", false);
			flag("waiting", shown !== wanted);
			while (!stale && loading < (table ? 3 + (states[wanted] === "missing") : 1) && (frame = nearest("missing", reach)) >= 0) load(frame);
		}

		function want(frame) {
			if (unsure) held = frame;
			else wanted = frame;
			const query = new URLSearchParams();
			for (const control of controls) {
				const index = indexIn(wanted, control);
				query.set(control.name, control.values[index]);
				for (const input of all("input, option", control.box)) {
					if (input.type === "range") input.value = index + 1;
					else input.checked = input.selected = +input.value === index + 1;
				}
			}
			find(".permalink").href = figure.address = `#${figure.id}?${query}`;
			update();
		}

		function move(frame) {
			play();
			reach = far;
			want(frame);
		}

		function play(control) {
			clearInterval(playing);
			playing = control && setInterval(() => {
				if (shown !== wanted) return;
				if (stepped(1, control) === wanted) play();
				want(stepped(1, control));
			}, control.interval);
			for (const button of all(".play", figure)) button.ariaLabel = control?.box.contains(button) ? "Pause" : "Play";
		}

		function drag(event) {
			const handle = press.target.closest("[data-drag]")?.lastElementChild;
			if (!handle || !table) return;
			const { x, y, width, height } = handle.parentNode.getBoundingClientRect();
			move(least(states, (_, frame) => {
				const at = content(handle.dataset.slot, frame);
				if (!at || controls.some((control) => !control.dragged && indexIn(frame, control) !== indexIn(wanted, control))) return 1e9 + steps(frame);
				return Math.hypot(x + at[0] * width - event.x, y + at[1] * height - event.y) + steps(frame) / 1e9;
			}));
		}

		// A touch may be a scroll, until it goes sideways or ends.
		figure.onpointerdown = (event) => {
			if (event.button || !event.target.closest("[data-drag], [type=range]")) return;
			press = event;
			unsure = event.pointerType === "touch" && !event.target.matches(".handle");
			held = wanted;
			if (!event.target.type) event.target.setPointerCapture(event.pointerId);
			drag(event);
		};
		figure.onpointermove = (event) => {
			if (!press) return;
			if (Math.abs(event.x - press.x) > 6 + Math.abs(event.y - press.y)) unsure = false;
			drag(event);
		};
		figure.onpointercancel = () => (press = null);
		figure.onpointerup = () => {
			press = null;
			if (!unsure) return;
			unsure = false;
			move(held);
		};
		figure.addEventListener("touchend", () => (unsure = false));
		figure.oninput = () => move(chosen());
		figure.onmouseenter = () => update((reach = far));

		figure.step = (by) => move(stepped(by, controls[stepper]));
		figure.set = (query) => move(frameOf(({ name, values, start }) => {
			const given = query.get(name) ?? NaN;
			const index = least(values, (value) => (value === given ? 0 : Math.abs(value - given)));
			return index < 0 ? start : index;
		}));

		for (const control of controls) {
			all("button", control.box).forEach((button, index) => (button.onclick = () => {
				const starts = button.ariaLabel === "Play";
				move(stepped(starts && stepped(1, control) === wanted ? 1 - control.values.length : index - 1, control));
				if (starts) play(control);
			}));
		}
		find(".present").onclick = () => present(figure);
		find(".previous").onclick = () => turn(-1);
		find(".next").onclick = () => turn(1);
		find(".leave").onclick = () => present();
		find(".permalink").onclick = async (event) => {
			event.preventDefault();
			const { href, title } = find(".permalink");
			try {
				await navigator.clipboard.writeText(href);
				flag("copied", true);
				await pause(1500);
				flag("copied", false);
			} catch {
				prompt(title, href);
			}
		};

		want(chosen());
		new IntersectionObserver((changes) => {
			reach = changes.pop().isIntersecting ? Math.max(reach, near) : -1;
			if (reach < 0) play();
			update();
		}, { rootMargin: "300px" }).observe(find(".live"));
	}

	function linked(hash) {
		const [id, query] = hash?.split("?") ?? [];
		const figure = query && target(id);
		if (figure?.set) return { figure, query: new URLSearchParams(query) };
	}

	// The state undoes the link that left this entry.
	function arrive() {
		const links = [history.state, location.hash].map(linked);
		for (const link of links) link?.figure.set(link.query);
		if (!links[1] || history.state) return;
		history.replaceState("#", "");
		const { figure } = links[1];
		for (const details of all("details")) details.open ||= details.contains(figure);
		all(".live, .main", figure).forEach(reveal);
	}

	function present(figure) {
		presented?.classList.remove("presented");
		figure?.classList.add("presented");
		document.documentElement.classList.toggle("presenting", !!figure);
		(figure?.querySelector(".next") ?? presented?.querySelector(".present"))?.focus();
		presented = figure;
		if (figure) document.documentElement.requestFullscreen?.();
		else if (document.fullscreenElement) document.exitFullscreen();
	}

	function turn(by) {
		const figures = all(".explorable:not(details:not([open]) *)");
		present(figures[figures.indexOf(presented) + by] ?? presented);
	}

	document.onfullscreenchange = () => document.fullscreenElement || present();
	addEventListener("keydown", (event) => {
		if (!presented) return;
		if (event.key === "Escape") present();
		if (event.key === "PageUp") turn(-1);
		if (event.key === "PageDown") turn(1);
		if (event.target.matches("[type=range], [type=radio], select")) return;
		if (event.key === "ArrowLeft") presented.step(-1);
		if (event.key === "ArrowRight") presented.step(1);
	});
	addEventListener("click", (event) => {
		const hash = event.target.closest("a:not(.permalink, [href*='//'])")?.hash;
		const link = linked(hash);
		if (!link || event.ctrlKey || event.metaKey) return;
		event.preventDefault();
		history.replaceState(link.figure.address, "");
		history.pushState(null, "", hash);
		arrive();
	});
	addEventListener("scroll", () => {
		const links = all(".sections a");
		const place = links.findLast(({ hash }) => target(hash).getBoundingClientRect().y < 200);
		for (const link of links) link.ariaCurrent = link === place || null;
	});
	addEventListener("popstate", arrive);
	addEventListener("pageshow", (event) => event.persisted && arrive());
	addEventListener("DOMContentLoaded", () => {
		all(".explorable").forEach(connect);
		all("[aria-current]").forEach(reveal);
		arrive();
	}, { once: true });

	// Safari prints without waiting for pictures.
	addEventListener("load", async () => {
		await pause(navigator.vendor.match("Apple") ? 0 : 3000);
		for (const figure of all(".explorable")) {
			await Promise.allSettled(all("img", figure).map(async (image) => {
				await request(image.getAttribute("src"));
				image.loading = "eager";
			}));
		}
	});
	addEventListener("beforeprint", () => {
		for (const details of all("details:not([open])")) {
			details.open = true;
			addEventListener("afterprint", () => (details.open = false), { once: true });
		}
	});
}
